// What the executable and the shared libraries of a process have in common, whatever visibility they were built with.
// CMakeLists.txt exports the variables from executables, for the libraries that they open later.
#pragma once

#include <suri/core/index.hpp>
#include <suri/support/type_name.hpp>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <dlfcn.h>
#include <string>

namespace suri::detail {

struct SharedObjectEntry {
    std::string key;
    void* object;
    SharedObjectEntry* next;
};

[[gnu::visibility("default")]] inline std::atomic<SharedObjectEntry*> sharedObjects{nullptr};
/// In a host function, or in a kernel on the CPU. Its queue waits for it, so it can use no queue and free nothing.
[[gnu::visibility("default")]] inline thread_local bool insideQueuedWork = false;

/// The process's object of that key, which is `make(argument)` at first and is never destroyed. It takes no lock,
/// since `make` may open a vendor's library. The loser of a race goes to `discard` unused.
inline void* sharedObject(std::string_view key, void* (*make)(void const*), void (*discard)(void*),
                          void const* argument) {
    SharedObjectEntry* made = nullptr;
    SharedObjectEntry* first = sharedObjects;
    do {
        for (SharedObjectEntry const* known = first; known != nullptr; known = known->next)
            if (known->key == key) {
                if (made != nullptr)
                    discard(made->object);
                delete made;
                return known->object;
            }
        made = made != nullptr ? made : new SharedObjectEntry{std::string{key}, make(argument), nullptr};
        made->next = first;
    } while (!sharedObjects.compare_exchange_strong(first, made));
    return made->object;
}

/// The one T of the process, where a static variable would give each library its own.
template <class T>
T& singleton() {
    // Not a guarded static, which the child of a fork might find half made.
    static std::atomic<void*> known{nullptr};
    void* object = known.load(std::memory_order_acquire);
    if (object == nullptr) [[unlikely]]
        known = object = detail::sharedObject(
            detail::typeName<T>(), [](void const*) -> void* { return new T; },
            [](void* unused) { delete static_cast<T*>(unused); }, nullptr);
    return *static_cast<T*>(object);
}

struct SerialCounter : std::atomic<Index> {};

/// A number that no other object of the process has, from 1.
inline Index nextSerial() {
    return ++singleton<SerialCounter>();
}

/// The path of the executable or shared library that holds `address`.
inline char const* moduleOf(void const* address) {
    Dl_info info{};
    return dladdr(address, &info) != 0 && info.dli_fname != nullptr ? info.dli_fname : program_invocation_short_name;
}

/// Stops `dlclose` from unloading the library that holds `address`, to which an object of the process will point.
/// It takes the loader's lock, under which a library's initialisers may use Suri, so call it with no lock held.
inline void keepModuleLoaded(void const* address) {
    // The executable cannot be opened by its name, and need not be.
    if (dlopen(moduleOf(address), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr)
        dlerror(); // NOLINT(concurrency-mt-unsafe): each thread has its own.
}

/// The same for the library that has this copy of the runtime.
[[gnu::noinline]] inline void keepRuntimeLoaded() {
    static std::atomic<bool> kept{false};
    if (!kept.load(std::memory_order_relaxed) && !kept.exchange(true))
        keepModuleLoaded(&kept);
}

/// `std::atexit`, with an argument. Call `keepRuntimeLoaded` first.
inline void atExit(void (*handler)(int, void*), void* argument) {
    on_exit(handler, argument);
}

} // namespace suri::detail
