// Handles to the runtime's objects, for files in which their types are incomplete. <memory> alone would add a third
// to nvcc's time for a user's file.
#pragma once

#include <suri/core/macros.hpp>

namespace suri::detail {

class RefCounted;

// Both take null too.
void retain(RefCounted* object) noexcept;
void release(RefCounted* object) noexcept;

/// Points to a T, which is RefCounted.
template <class T>
struct Unowned {
    T* get() const { return static_cast<T*>(object); }
    T& operator*() const { return *get(); }
    T* operator->() const { return get(); }
    explicit operator bool() const { return object != nullptr; }

    friend bool operator==(Unowned const&, Unowned const&) = default;

    RefCounted* object = nullptr;
};

/// The same, and it keeps the T alive.
template <class T>
class Ref : public Unowned<T> {
public:
    Ref() = default;
    explicit Ref(Unowned<T> other) : Unowned<T>{other} { detail::retain(this->object); }
    explicit Ref(T* made) : Ref{Unowned<T>{made}} {}
    Ref(Ref const& other) : Ref{Unowned<T>{other.object}} {}
    Ref(Ref&& other) noexcept : Unowned<T>{other.object} { other.object = nullptr; }
    ~Ref() { detail::release(this->object); }

    Ref& operator=(Ref other) noexcept {
        RefCounted* const old = this->object;
        this->object = other.object;
        other.object = old;
        return *this;
    }
};

/// How Suri's own layers reach what users may not.
struct Access {
    template <class T>
    static auto const& stateOf(T const& handle) {
        return handle.state_;
    }

    template <class T, class... Parts>
    static T make(Parts&&... parts) {
        return T(Access{}, static_cast<Parts&&>(parts)...);
    }
};

} // namespace suri::detail
