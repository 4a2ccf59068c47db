#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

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

inline bool isKernel(Function const& function) {
    return function.getCallingConv() == CallingConv::AMDGPU_KERNEL;
}

} // namespace hip_on_cpu
