// An error of queued work comes out of the next wait that depends on that work.

#include "support/queued_work.hpp"

#include <stdexcept>

namespace suri::test::error_test {

inline void failIn(Queue<Api> const& queue, char const* text = "the disk is full") {
    holdUp(queue);
    queue.call([text] { throw std::runtime_error{text}; });
}

TEST_CASE("an event's wait throws the errors of the work before it, and of no later work") {
    Queue const queue{testDevice()};
    auto const before = queue.record();
    failIn(queue);
    auto const after = queue.record();
    CHECK_THROWS_WITH(after.wait(), "the disk is full");
    CHECK_NOTHROW(before.wait());
    CHECK_THROWS_WITH(queue.wait(), "the disk is full");
    CHECK_NOTHROW(queue.record().wait());
    CHECK(stillWorks(queue));
}

TEST_CASE("an error follows events from queue to queue, and reaches no other") {
    Queue const last{testDevice()};
    Queue const bystander{testDevice()};
    {
        Queue const first{testDevice()};
        Queue const middle{testDevice()};
        bystander.waitFor(first.record());
        failIn(first);
        middle.waitFor(first.record());
        last.waitFor(middle.record());
    }
    CHECK_NOTHROW(bystander.wait());
    CHECK_THROWS_WITH(last.wait(), "the disk is full");
    CHECK(stillWorks(last));
}

TEST_CASE("a queue that nobody waits for hands on each of its errors") {
    Queue const producer{testDevice()};
    Queue const consumer{testDevice()};
    for (char const* text : {"first", "second"}) {
        failIn(producer, text);
        consumer.waitFor(producer.record());
        CHECK_THROWS_WITH(consumer.wait(), text);
        consumer.waitFor(producer.record());
        CHECK_NOTHROW(consumer.wait());
    }
}

TEST_CASE("the error of a queue that has gone reaches the queues that use its buffers") {
    Queue const queue{testDevice()};
    auto touched = queue.upload(countFrom(0, 10));
    auto const untouched = queue.upload(countFrom(0, 10));
    {
        Queue const side{testDevice()};
        side.launch(over(10), AddToEach{}, touched, 1);
        failIn(side);
    }
    CHECK_NOTHROW(queue.download(untouched));
    CHECK_THROWS_WITH(queue.download(touched), "the disk is full");
    CHECK(queue.download(touched) == countFrom(1, 10));
}

TEST_CASE("an error of a graph's host function comes out of an event after the replay") {
    Queue const queue{testDevice()};
    if (!queue.device().properties().traits.fullCapture) {
        CHECK(mentions(errorOf([&] { queue.capture([&] { failIn(queue); }); }), "cannot capture a host function"));
        return;
    }
    queue.launch(queue.capture([&] { failIn(queue); }));
    CHECK_THROWS_WITH(queue.record().wait(), "the disk is full");
    CHECK_THROWS_WITH(queue.wait(), "the disk is full");
}

} // namespace suri::test::error_test
