// What the handles of one run-time kernel share. Its code outlives the work that uses it, as a buffer's memory does.
#pragma once

#include <suri/profile/report.hpp>
#include <suri/rtc/recipe.hpp>
#include <suri/support/mutex.hpp>

namespace suri::detail {

/// One piece of code on its device, and in the kernel table.
class LoadedCode {
public:
    /// The device must be current.
    LoadedCode(Backend const& backend, Recipe const& recipe, KernelCode built, UnloadableCode& owner)
        : code{std::move(built)}, module_{backend.makeModule().release(), Unload{backend.device}},
          loaded_{load(*backend.device, recipe)} {
        loaded_.code = &owner;
        KernelRegistry::get().add({describe, &loaded_});
    }

    LoadedCode(LoadedCode const&) = delete;
    LoadedCode& operator=(LoadedCode const&) = delete;
    ~LoadedCode() { unregisterKernel({describe, &loaded_}); }

    KernelCode const code;

    LoadedKernel& kernel() { return loaded_; }

private:
    struct Unload {
        void operator()(Module* loaded) const {
            if (CleanUpScope const scope{*device})
                loaded->unload();
            delete loaded;
        }

        DeviceState* device;
    };

    LoadedKernel load(DeviceState& device, Recipe const& recipe) const {
        std::string_view const name = code.facts.name[0] != 0 ? std::string_view{code.facts.name} : recipe.name;
        KernelLabel const label{recipe.program->label, name, recipe.parameters};
        KernelFunction function;
        if (Problem const problem = module_->load(code, name, device, function))
            failToLaunch(label, device, *problem);
        return {device, label, code.facts, function};
    }

    static void describe(void* kernel, DeviceState& device, std::list<KernelRow>& rows) {
        if (auto* const loaded = static_cast<LoadedKernel*>(kernel); &loaded->device == &device)
            rows.push_back(rowOf(loaded->label, device, loaded));
    }

    std::unique_ptr<Module, Unload> const module_;
    LoadedKernel loaded_;
};

class KernelState final : public UnloadableCode {
public:
    KernelState(Backend on, Recipe given) : backend{std::move(on)}, recipe{std::move(given)} {
        if (backend.device == nullptr) {
            unloaded_ = recipe.buildFirst(backend);
            return;
        }
        DeviceScope const scope{*backend.device};
        LoadedCode& made = codes_.emplace_back(backend, recipe, recipe.buildFirst(backend), *this);
        EntryFacts const& facts = made.code.facts;
        for (int rank = 1; rank <= 3; ++rank)
            if (rank == facts.rank || facts.rank == 0 || facts.fixedBlock[2] != 0)
                byRank_[rank - 1] = &made;
        first_ = &made.code;
    }

    Backend const backend;
    Recipe const recipe;

    KernelCode const& first() const { return *first_; }

    /// The code for a launch on `device` that would have `rank` without a fixed block.
    LoadedCode& codeFor(DeviceState& device, int rank) {
        if (&device != backend.device) [[unlikely]]
            refuse(ErrorKind::invalidArgument,
                   {"cannot launch ", recipe.name, " on ", device.properties.name, " (", device.api.name, ":",
                    device.index, "): its program is for ", backend.device->properties.name, " (",
                    backend.device->api.name, ":", backend.device->index, "). Make a Program for each device."});
        if (LoadedCode* const known = byRank_[rank - 1]) [[likely]]
            return *known;
        DeviceScope const scope{device};
        std::lock_guard const lock{mutex_};
        if (byRank_[rank - 1] == nullptr)
            byRank_[rank - 1] = &codes_.emplace_back(backend, recipe, recipe.build(backend, rank), *this);
        return *byRank_[rank - 1];
    }

private:
    KernelCode unloaded_; ///< For a named target.
    KernelCode const* first_ = &unloaded_;
    LongMutex mutex_;
    std::list<LoadedCode> codes_;
    std::atomic<LoadedCode*> byRank_[3] = {};
};

} // namespace suri::detail
