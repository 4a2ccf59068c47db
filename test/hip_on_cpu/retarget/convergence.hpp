// Decides which lanes meet at a cross-lane instruction.
//
// A wave runs one side of a branch and then the other, and a loop until its last lane has left. So the places where
// lanes meet are numbered in an order in which every edge but a loop's back edge leads forward, and each loop is in one
// piece. The back edge becomes such a place too. A wave that always serves its lowest number then has the lanes that
// the hardware's EXEC mask would.
#pragma once

#include "common.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace hip_on_cpu {

inline bool isAmdIntrinsic(Instruction const& instruction) {
    auto const* const call = dyn_cast<IntrinsicInst>(&instruction);
    return call != nullptr && call->getCalledFunction()->isTargetIntrinsic();
}

inline bool isCrossLane(Instruction const& instruction) {
    return isAmdIntrinsic(instruction) && cast<CallInst>(instruction).getCalledFunction()->isConvergent();
}

/// Whether a loop around it may be waiting for another thread.
inline bool polls(Instruction const& instruction) {
    return (instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty();
}

class Convergence {
public:
    /// The function's loops must be reducible, with one back edge each.
    explicit Convergence(Function& function) : tree_{function}, loops_{tree_} {
        ReversePostOrderTraversal<Function*> const blocks{&function};
        order_.assign(blocks.begin(), blocks.end());
        number(nullptr);
    }

    /// Turns AMD's intrinsics into calls, and lets other waves run where a lane polls. Says whether a lane may wait.
    bool lower() {
        bool suspends = !sites_.empty();
        for (Instruction* const instruction : instructionsOf(*order_.front()->getParent())) {
            if (isAmdIntrinsic(*instruction)) {
                lowerIntrinsic(cast<CallInst>(*instruction));
            } else if (polls(*instruction) && loops_.getLoopFor(instruction->getParent()) != nullptr) {
                IRBuilder<> builder{instruction};
                callStandIn(builder, "wave.poll", builder.getVoidTy());
                suspends = true;
            }
        }
        for (auto const& [loop, site] : backEdges_) {
            BasicBlock* const edge = SplitEdge(loop->getLoopLatch(), loop->getHeader(), &tree_, &loops_);
            IRBuilder<> builder{edge->getTerminator()};
            callStandIn(builder, "wave.rejoin", builder.getVoidTy(), builder.getInt32(site));
        }
        return suspends;
    }

private:
    /// `loop` is null for the whole function.
    void number(Loop const* loop) { // NOLINT(misc-no-recursion): as deep as the loops.
        unsigned const first = next_;
        for (BasicBlock const* const block : order_) {
            Loop const* const inner = loops_.getLoopFor(block);
            if (inner == loop) {
                for (Instruction const& instruction : *block)
                    if (isCrossLane(instruction))
                        sites_[&instruction] = next_++;
            } else if (loops_.isLoopHeader(block) && inner->getParentLoop() == loop) {
                number(inner);
            }
        }
        if (loop != nullptr && next_ != first)
            backEdges_.emplace_back(loop, next_++);
    }

    /// `llvm.amdgcn.NAME` becomes `amdgcn.NAME`. A cross-lane one gets its number as a first argument.
    void lowerIntrinsic(CallInst& call) {
        IRBuilder<> builder{&call};
        SmallVector<Value*> arguments;
        if (isCrossLane(call))
            arguments.push_back(builder.getInt32(sites_.lookup(&call)));
        StringRef const name = call.getCalledFunction()->getName().drop_front(StringRef{"llvm."}.size());
        if (name.contains(".mfma.") || name.contains(".wmma.")) {
            call.replaceAllUsesWith(callThroughMemory(builder, name, call, arguments));
        } else {
            arguments.append(call.arg_begin(), call.arg_end());
            call.replaceAllUsesWith(callStandIn(builder, name, call.getType(), arguments));
        }
        call.eraseFromParent();
    }

    DominatorTree tree_;
    LoopInfo loops_;
    SmallVector<BasicBlock*> order_;
    unsigned next_ = 0;
    DenseMap<Instruction const*, unsigned> sites_;
    SmallVector<std::pair<Loop const*, unsigned>> backEdges_;
};

} // namespace hip_on_cpu
