// Usage: retarget IN.bc OUT.bc
// Turns the optimised IR of a file's AMD device code into IR for the host, which calls the stand-in.

#include "convergence.hpp"
#include "lane_values.hpp"
#include "memory.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Host.h>

namespace hip_on_cpu {
namespace {

void runPasses(Module& module, StringRef pipeline) {
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager components;
    ModuleAnalysisManager modules;
    PassBuilder builder;
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
    ModulePassManager passes;
    cantFail(builder.parsePassPipeline(passes, pipeline));
    passes.run(module, modules);
}

/// Leaves each kernel as one function, but for recursion and calls through pointers, with loops in their simple form.
void flatten(Module& module) {
    for (Function& function : module) {
        if (function.isDeclaration() || isKernel(function))
            continue;
        function.removeFnAttr(Attribute::OptimizeNone);
        function.removeFnAttr(Attribute::NoInline);
        function.addFnAttr(Attribute::AlwaysInline);
        function.setLinkage(GlobalValue::InternalLinkage);
        function.setComdat(nullptr);
    }
    runPasses(module, "always-inline,globaldce,function(lower-switch,fix-irreducible,loop-simplify)");
}

/// Empty assembly only hides a value from the optimiser, which has run. A real stays hidden, since the host's code
/// generator would fuse its roundings too.
void dropAssembly(Function& function) {
    for (Instruction* const instruction : instructionsOf(function)) {
        auto* const call = dyn_cast<CallInst>(instruction);
        if (call == nullptr || !call->isInlineAsm())
            continue;
        if (!cast<InlineAsm>(call->getCalledOperand())->getAsmString().empty() || call->arg_size() > 1)
            refuse("inline assembly cannot run on the host", function);
        if (call->getType()->isFloatingPointTy())
            call->replaceAllUsesWith(IRBuilder<>{call}.CreateArithmeticFence(call->getArgOperand(0), call->getType()));
        else if (!call->use_empty())
            call->replaceAllUsesWith(call->getArgOperand(0));
        call->eraseFromParent();
    }
}

/// A function that calls `kernel` with the arguments in a kernarg segment, which has AMD's `layout`.
Function* unpackArguments(Function& kernel, DataLayout const& layout) {
    IRBuilder<> builder{kernel.getContext()};
    auto* const type = FunctionType::get(builder.getVoidTy(), builder.getPtrTy(AMDGPUAS::CONSTANT_ADDRESS), false);
    Function* const entry = Function::Create(type, GlobalValue::InternalLinkage, "entry", kernel.getParent());
    builder.SetInsertPoint(BasicBlock::Create(kernel.getContext(), "", entry));

    SmallVector<Value*> arguments;
    std::uint64_t offset = 0;
    for (Argument& parameter : kernel.args()) {
        bool const byRef = parameter.hasByRefAttr();
        Type* const held = byRef ? parameter.getParamByRefType() : parameter.getType();
        offset =
            alignTo(offset, layout.getValueOrABITypeAlignment(byRef ? parameter.getParamAlign() : MaybeAlign{}, held));
        Value* const place = builder.CreatePtrAdd(entry->getArg(0), builder.getInt64(offset));
        arguments.push_back(byRef ? place : builder.CreateAlignedLoad(held, place, Align{}));
        offset += layout.getTypeAllocSize(held);
    }
    builder.CreateCall(&kernel, arguments);
    builder.CreateRetVoid();
    return entry;
}

/// Puts a KernelCode in the kernel's place.
void exportKernel(Function& kernel, DataLayout const& layout, unsigned dynamicLdsOffset, bool suspends) {
    IRBuilder<> builder{kernel.getContext()};
    Constant* const code = ConstantStruct::getAnon(
        {unpackArguments(kernel, layout), builder.getInt32(dynamicLdsOffset), builder.getInt32(suspends ? 1 : 0)});
    std::string const name = kernel.getName().str();
    kernel.setName(name + ".body");
    kernel.setCallingConv(CallingConv::C);
    kernel.setLinkage(GlobalValue::InternalLinkage);
    kernel.setComdat(nullptr);
    cast<GlobalVariable>(kernel.getParent()->getOrInsertGlobal(name, code->getType()))->setInitializer(code);
}

void retarget(Module& module) {
    flatten(module);
    DataLayout const amdLayout = module.getDataLayout();
    module.setTargetTriple(Triple{sys::getProcessTriple()});
    module.setDataLayout(module.getTargetTriple().computeDataLayout());
    exposeLdsUses(module);

    for (Function* const function : SmallVector<Function*>{make_pointer_range(module)}) {
        if (function->isDeclaration())
            continue;
        dropAssembly(*function);
        simplifyLaneValues(*function);
        openDeviceMemory(*function);
        unsigned const dynamicLdsOffset = placeLds(*function);
        bool const suspends = Convergence{*function}.lower();
        if (isKernel(*function))
            exportKernel(*function, amdLayout, dynamicLdsOffset, suspends);
        else if (suspends || dynamicLdsOffset != 0)
            refuse("a function that cannot be inlined works with other lanes", *function);
        function->setAttributes({});
        function->addFnAttr("warn-stack-size", std::to_string(stackBytes / 2));
    }
    runPasses(module, "globaldce");
}

} // namespace
} // namespace hip_on_cpu

int main(int argc, char** argv) {
    if (argc != 3)
        llvm::reportFatalUsageError("usage: retarget IN.bc OUT.bc");
    llvm::LLVMContext context;
    llvm::SMDiagnostic problem;
    std::unique_ptr<llvm::Module> const module = llvm::parseIRFile(argv[1], problem, context);
    if (!module)
        llvm::reportFatalUsageError(problem.getMessage());
    hip_on_cpu::retarget(*module);
    if (llvm::verifyModule(*module, &llvm::errs()))
        return 1;
    std::error_code failure;
    llvm::raw_fd_ostream output{argv[2], failure};
    if (failure)
        llvm::reportFatalUsageError(llvm::errorCodeToError(failure));
    llvm::WriteBitcodeToFile(*module, output);
}
