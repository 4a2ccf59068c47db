// What a handle of Any refuses. The mock stands for a GPU that this file's compiler cannot build for.

#include "support/mock_api.hpp"
#include "support/queued_work.hpp"

#include <suri/algorithm.hpp>

namespace suri::test::any_refusal_test {

TEST_CASE_METHOD(WithMock, "a launch on a device that its file has no code for says what the file needs") {
    AnyQueue const queue{newMockDevice()};
    auto values = queue.upload(countFrom(0, 4));
    for (Error const& error : {errorOf([&] { queue.launch(over(4), AddToEach{}, values, 1); }),
                               errorOf([&] { inclusiveScan(queue, values, values); }),
                               plan(queue.device(), over(4), AddToEach{}, values, 1).problem.value()}) {
        CHECK(error.kind() == ErrorKind::invalidArgument);
        CHECK(mentions(error, "on Mock GPU: the file that launches it has no code for mock."));
        CHECK(mentions(error, Mock::howToCompile));
    }
    CHECK(mock.launches.empty());
    queue.fill(values, 7);
    CHECK(queue.download(values) == std::vector<int>(4, 7));
}

TEST_CASE_METHOD(WithMock, "a kernel cannot be given a buffer of Any that is of another API") {
    AnyQueue const queue{Device<Cpu>{}};
    AnyBuffer<int> foreign = allocPinned<int>(Queue{newMockDevice()}, 4);
    Error const error = errorOf([&] { queue.launch(over(4), AddToEach{}, foreign, 1); });
    CHECK(mentions(error, "argument 1 is a buffer of mock:0, and the queue is of cpu:0"));
    CHECK(errorOf([&] { reduce(queue, foreign, 0); }).kind() == ErrorKind::invalidArgument);
}

TEST_CASE_METHOD(WithMock, "a handle of Any does not become one of another API") {
    AnyQueue const queue{newMockDevice()};
    auto values = alloc<int>(queue, 4);
    CHECK_FALSE(isOn<Cpu>(queue));
    CHECK_FALSE(isOn<Cpu>(values));
    for (Error const& error :
         {errorOf([&] { as<Cpu>(queue); }), errorOf([&] { as<Cpu>(queue.device()); }),
          errorOf([&] { as<Cpu>(queue.record()); }), errorOf([&] { as<Cpu>(queue.capture([] {})); }),
          errorOf([&] { as<Cpu>(values.view()); }), errorOf([&] { as<Cpu>(std::move(values)); })}) {
        CHECK(error.kind() == ErrorKind::invalidArgument);
        CHECK(mentions(error, "the cpu form of a handle of mock:0"));
    }
    CHECK(values.size() == 4);
    CHECK(mentions(errorOf([&] { return static_cast<Cpu::Stream>(queue.native()); }), "MockStream*, not a"));
}

} // namespace suri::test::any_refusal_test
