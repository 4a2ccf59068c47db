#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueSymbolTable.h>

namespace hip_on_cpu {

using namespace llvm;

[[noreturn]] inline void refuse(Twine const& reason, Function const& where) {
    reportFatalUsageError(reason + ", in " + where.getName());
}

/// The instructions of a function, in a list that outlasts changes to it.
inline SmallVector<Instruction*> instructionsOf(Function& function) {
    return SmallVector<Instruction*>{make_pointer_range(instructions(function))};
}

/// Calls a function of the stand-in. One that it lacks fails the loading of the code.
inline CallInst* callStandIn(IRBuilder<>& builder, StringRef name, Type* result, ArrayRef<Value*> arguments = {}) {
    SmallVector<Value*> widened;
    SmallVector<Type*> types;
    for (Value* const argument : arguments) {
        bool const isBool = argument->getType()->isIntegerTy(1);
        widened.push_back(isBool ? builder.CreateZExt(argument, builder.getInt32Ty()) : argument);
        types.push_back(widened.back()->getType());
    }
    Module& module = *builder.GetInsertBlock()->getModule();
    return builder.CreateCall(module.getOrInsertFunction(name, FunctionType::get(result, types, false)), widened);
}

/// The same for a call with vectors, which compilers pass differently. After `arguments` come the address of the
/// result, and the call's own: by address, unless they are flags or 32-bit integers.
inline Value* callThroughMemory(IRBuilder<>& builder, StringRef name, CallInst& call, SmallVector<Value*> arguments) {
    IRBuilder<> atEntry{&*call.getFunction()->getEntryBlock().getFirstInsertionPt()};
    // One slot for each position serves all of a function's calls, which are many.
    auto const slotFor = [&atEntry, &call, &arguments] {
        std::string const label = "operand." + std::to_string(arguments.size());
        Value* slot = call.getFunction()->getValueSymbolTable()->lookup(label);
        if (slot == nullptr)
            slot = atEntry.CreateAlloca(FixedVectorType::get(atEntry.getInt32Ty(), 8), nullptr, label);
        return arguments.emplace_back(slot);
    };
    Value* const result = slotFor();
    for (Value* const argument : call.args()) {
        if (argument->getType()->isIntegerTy(1) || argument->getType()->isIntegerTy(32))
            arguments.push_back(argument);
        else
            builder.CreateStore(argument, slotFor());
    }
    callStandIn(builder, name, builder.getVoidTy(), arguments);
    return builder.CreateLoad(call.getType(), result);
}

inline bool isKernel(Function const& function) {
    return function.getCallingConv() == CallingConv::AMDGPU_KERNEL;
}

} // namespace hip_on_cpu
