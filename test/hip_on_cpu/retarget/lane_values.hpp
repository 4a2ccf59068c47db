// Rewrites the cross-lane intrinsics that come in many types, so that the stand-in needs one form of each.
#pragma once

#include "common.hpp"

#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace hip_on_cpu {

/// The same call on a 64-bit integer that holds its first argument.
inline Value* onWideInteger(IRBuilder<>& builder, IntrinsicInst& call) {
    Type* const type = call.getType();
    auto const bits = static_cast<unsigned>(call.getDataLayout().getTypeSizeInBits(type));
    if (bits > 64)
        refuse("a lane's value has more than 64 bits", *call.getFunction());
    Type* const integer = builder.getIntNTy(bits);
    SmallVector<Value*> arguments{call.args()};
    arguments[0] = builder.CreateZExt(builder.CreateBitOrPointerCast(arguments[0], integer), builder.getInt64Ty());
    Value* const result = builder.CreateIntrinsic(builder.getInt64Ty(), call.getIntrinsicID(), arguments);
    return builder.CreateBitOrPointerCast(builder.CreateTrunc(result, integer), type);
}

inline Value* ballot(IRBuilder<>& builder, Value* predicate, Type* result) {
    return builder.CreateTrunc(builder.CreateIntrinsic(builder.getInt64Ty(), Intrinsic::amdgcn_ballot, predicate),
                               result);
}

inline bool readsExec(IntrinsicInst const& call) {
    auto const* const name = cast<MDNode>(cast<MetadataAsValue>(call.getArgOperand(0))->getMetadata());
    return is_contained({"exec", "exec_lo"}, cast<MDString>(name->getOperand(0))->getString());
}

/// Null if the call stays.
inline Value* plainForm(IntrinsicInst& call) {
    IRBuilder<> builder{&call};
    switch (call.getIntrinsicID()) {
    case Intrinsic::amdgcn_readlane:
    case Intrinsic::amdgcn_readfirstlane:
        return onWideInteger(builder, call);
    case Intrinsic::amdgcn_ballot:
        return ballot(builder, call.getArgOperand(0), call.getType());
    case Intrinsic::amdgcn_icmp:
    case Intrinsic::amdgcn_fcmp: {
        auto const predicate =
            static_cast<CmpInst::Predicate>(cast<ConstantInt>(call.getArgOperand(2))->getZExtValue());
        return ballot(builder, builder.CreateCmp(predicate, call.getArgOperand(0), call.getArgOperand(1)),
                      call.getType());
    }
    case Intrinsic::read_register:
        return readsExec(call) ? ballot(builder, builder.getTrue(), call.getType()) : nullptr;
    default:
        return nullptr;
    }
}

inline void simplifyLaneValues(Function& function) {
    for (Instruction* const instruction : instructionsOf(function)) {
        auto* const call = dyn_cast<IntrinsicInst>(instruction);
        if (Value* const plain = call != nullptr ? plainForm(*call) : nullptr) {
            call->replaceAllUsesWith(plain);
            call->eraseFromParent();
        }
    }
}

} // namespace hip_on_cpu
