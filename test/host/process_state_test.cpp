#include "support/catch.hpp"

#include <suri/support/process_state.hpp>

#include <latch>
#include <thread>

namespace suri::test::process_state_test {

/// Its constructor waits until another thread is in it too, so that both make one.
struct Contested {
    Contested() {
        ++alive;
        bothMaking.arrive_and_wait();
    }
    Contested(Contested const&) = delete;
    Contested& operator=(Contested const&) = delete;
    ~Contested() { --alive; }

    static inline std::atomic<int> alive{0};
    static inline std::latch bothMaking{2};
};

TEST_CASE("two threads that race for a singleton get one object, and the other is freed") {
    Contested const* theirs = nullptr;
    std::thread other{[&theirs] { theirs = &detail::singleton<Contested>(); }};
    Contested const* const mine = &detail::singleton<Contested>();
    other.join();
    CHECK(mine == theirs);
    CHECK(Contested::alive == 1);
}

} // namespace suri::test::process_state_test
