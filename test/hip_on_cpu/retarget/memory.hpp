// Gives device code its memory on the host, where every address space is the flat one.
#pragma once

#include "../kernel_abi.hpp"
#include "common.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace hip_on_cpu {

inline bool isLds(Value const* value) {
    return isa<GlobalVariable>(value) && value->getType()->getPointerAddressSpace() == AMDGPUAS::LOCAL_ADDRESS;
}

/// Such a pointer has 32 bits on the GPU, and 64 here.
inline bool isShortPointer(Type const* type) {
    return type->isPointerTy() &&
           is_contained({+AMDGPUAS::LOCAL_ADDRESS, +AMDGPUAS::PRIVATE_ADDRESS}, type->getPointerAddressSpace());
}

/// Makes every use of an LDS variable an operand of an instruction.
inline void exposeLdsUses(Module& module) {
    SmallVector<Constant*> variables;
    for (GlobalVariable& variable : module.globals())
        if (isLds(&variable))
            variables.push_back(&variable);
    convertUsersOfConstantsToInstructions(variables);
}

/// Places the LDS variables that a kernel uses in its block's memory. Gives where the dynamic part starts.
inline unsigned placeLds(Function& kernel) {
    MapVector<GlobalVariable*, SmallVector<Use*>> uses;
    for (Instruction& instruction : instructions(kernel))
        for (Use& use : instruction.operands())
            if (isLds(use))
                uses[cast<GlobalVariable>(use)].push_back(&use);
    if (uses.empty())
        return 0;

    IRBuilder<> builder{&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()};
    Value* const base = callStandIn(builder, "block.lds", builder.getPtrTy(AMDGPUAS::LOCAL_ADDRESS));
    DataLayout const& layout = kernel.getDataLayout();
    std::uint64_t end = 0;
    for (bool const dynamic : {false, true}) {
        for (auto const& [variable, users] : uses) {
            if (variable->isDeclaration() != dynamic)
                continue;
            end = alignTo(end, layout.getValueOrABITypeAlignment(variable->getAlign(), variable->getValueType()));
            Value* const place = builder.CreatePtrAdd(base, builder.getInt64(end));
            for (Use* const use : users)
                use->set(place);
            end += layout.getTypeAllocSize(variable->getValueType());
        }
    }
    return static_cast<unsigned>(end);
}

/// The operands through which an instruction reaches memory.
inline SmallVector<Use*> addressesOf(Instruction& instruction) {
    if (isa<MemTransferInst>(instruction))
        return {&instruction.getOperandUse(0), &instruction.getOperandUse(1)};
    if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst, MemSetInst>(instruction))
        return {&instruction.getOperandUse(0)};
    if (isa<StoreInst>(instruction))
        return {&instruction.getOperandUse(1)};
    return {};
}

/// Whether the code generator may pick an atomic instruction that PCIe does not carry: where it was told that the
/// memory is the device's, and on gfx1100 for any integer below the system's scope.
inline bool needsDeviceMemory(Instruction const& instruction) {
    auto const* const atomic = dyn_cast<AtomicRMWInst>(&instruction);
    if (atomic == nullptr || is_contained({AtomicRMWInst::Add, AtomicRMWInst::Xchg}, atomic->getOperation()))
        return false;
    bool const forwardsAll = instruction.getFunction()->getFnAttribute("target-cpu").getValueAsString() == "gfx1100";
    return atomic->hasMetadata("amdgpu.no.fine.grained.memory") || atomic->hasMetadata("amdgpu.no.remote.memory") ||
           (forwardsAll && !atomic->isFloatingPointOperation() && atomic->getSyncScopeID() != SyncScope::System);
}

/// Lets a function's accesses reach device memory.
inline void openDeviceMemory(Function& function) {
    for (Instruction* const instruction : instructionsOf(function)) {
        if (isa<LoadInst, IntToPtrInst>(instruction) && isShortPointer(instruction->getType()))
            refuse("a pointer to LDS or the stack is kept in 32 bits", function);
        IRBuilder<> builder{instruction};
        for (Use* const use : addressesOf(*instruction)) {
            Value* const address = *use;
            if (isShortPointer(address->getType()) || isa<AllocaInst, GlobalVariable>(getUnderlyingObject(address)))
                continue;
            if (needsDeviceMemory(*instruction))
                callStandIn(builder, "memory.expect.coarse", builder.getVoidTy(),
                            builder.CreatePtrToInt(address, builder.getInt64Ty()));
            use->set(builder.CreateIntrinsic(address->getType(), Intrinsic::ptrmask,
                                             {address, builder.getInt64(~deviceBit)}));
        }
    }
}

} // namespace hip_on_cpu
