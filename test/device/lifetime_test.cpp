// Memory lives until the work that refers to it has ended, however it was passed; and host memory stays the host's.

#include "support/queue_model.hpp"
#include "support/queued_work.hpp"

#include <future>

namespace suri::test::lifetime_test {

TEST_CASE("random programs on several queues match their model") {
    unsigned const seed = GENERATE(range(0U, 12U));
    CAPTURE(seed);
    queue_model::RandomProgram<Api, void (*)(queue_model::Operands const&)>{testDevice(), seed}.run(150);
}

struct Wrapped {
    float padded;
    View<int> values;
};

struct AddToWrapped {
    SURI_FN void operator()(auto const& acc, Wrapped wrapped) const { AddToEach{}(acc, wrapped.values, 1); }
};

TEST_CASE("a task keeps a buffer whose view is in a struct") {
    Queue const queue{testDevice()};
    auto values = queue.upload(countFrom(0, 1000));
    View<int> const view = values.view();
    Task const task{over(1000), AddToWrapped{}, Wrapped{0, view}};
    values = {};
    auto const other = queue.upload(countFrom(7, 1000));
    queue.launch(task);
    CHECK(queue.download(other) == countFrom(7, 1000));
    CHECK(queue.download(view) == countFrom(1, 1000));
}

TEST_CASE("a view whose buffer has gone is refused, although another buffer has its address") {
    Queue const queue{testDevice()};
    auto const stale = alloc<int>(queue, 100).view();
    auto const other = queue.upload(countFrom(0, 100));
    CHECK(mentions(errorOf([&] { queue.launch(over(100), AddToEach{}, stale, 1); }), "whose buffer has gone"));
    CHECK(mentions(errorOf([&] { queue.download(stale); }), "whose buffer has gone"));
    CHECK(queue.download(other) == countFrom(0, 100));
}

TEST_CASE("dropping a buffer does not wait for another thread's host function") {
    Queue const queue{testDevice()};
    auto values = alloc<int>(queue, 10);
    std::promise<void> started;
    std::promise<void> dropped;
    std::future_status status{};
    std::thread other{[&] {
        queue.call([&] {
            started.set_value();
            status = dropped.get_future().wait_for(std::chrono::seconds{20});
        });
    }};
    started.get_future().wait();
    values = {};
    dropped.set_value();
    other.join();
    queue.wait();
    CHECK(status == std::future_status::ready);
}

struct SetFirst {
    SURI_FN void operator()(auto const&, int* first) const { *first = 1; }
};

TEST_CASE("a GPU refuses an array, and a simulated one any pointer to host memory") {
    Queue const queue{testDevice()};
    bool const simulated = queue.device().properties().simulated;
    int array[2] = {};
    std::vector<int> host(4);
    if (onGpu || simulated) {
        CHECK(mentions(errorOf([&] { queue.launch(over(1), SetFirst{}, array); }), "argument 1 is an array in host"));
    } else {
        queue.launch(over(1), SetFirst{}, array);
        CHECK(array[0] == 1);
    }
    if (simulated) {
        CHECK(mentions(errorOf([&] { queue.launch(over(1), SetFirst{}, host.data()); }), "points to host memory"));
        CHECK(mentions(errorOf([&] { queue.fill(View{host}, 3); }), "points to host memory"));
        CHECK(host == std::vector<int>(4));
    }

    struct Pair {
        int numbers[2];
    };

    auto pinned = allocPinned<Pair>(queue, 1);
    queue.launch(WorkDiv{1, 1}, SetFirst{}, pinned.data()->numbers);
    queue.wait();
    CHECK(pinned.data()->numbers[0] == 1);
}

struct Labelled {
    char const* label;
    View<int> values;
};

struct AddToLabelled {
    SURI_FN void operator()(auto const& acc, Labelled labelled) const { AddToEach{}(acc, labelled.values, 1); }
};

TEST_CASE("a struct may carry a pointer that only the host follows") {
    Queue const queue{testDevice()};
    auto values = queue.upload(countFrom(0, 10));
    queue.launch(over(10), AddToLabelled{}, Labelled{"values", values.view()});
    CHECK(queue.download(values) == countFrom(1, 10));
}

TEST_CASE("a copy is refused exactly if its views share an element") {
    Queue const queue{testDevice()};
    auto memory = queue.upload(countFrom(0, 200));
    std::mt19937 random{5};
    auto const below = [&](Index bound) { return static_cast<Index>(random() % static_cast<unsigned>(bound)); };
    int refusals = 0;
    for (int trial = 0; trial < 400; ++trial) {
        Vec const extent{1 + below(3), 1 + below(3), 1 + below(3)};
        auto const boxAt = [&](Index first) {
            Index const row = extent[2] + below(4);
            return View{memory.data() + first, extent, Vec{row * extent[1] + below(5), row, 1}};
        };
        View<int, 3> const from = boxAt(below(40));
        View<int, 3> const to =
            trial % 4 == 0 ? View{memory.data() + below(40), extent, from.strides()} : boxAt(below(40));
        bool shared = false;
        for (Index i = 0; i < extent.product(); ++i)
            for (Index j = 0; j < extent.product(); ++j)
                shared = shared || &from[detail::delinearize(i, extent)] == &to[detail::delinearize(j, extent)];
        CAPTURE(trial);
        if (shared)
            REQUIRE(mentions(errorOf([&] { queue.copy(from, to); }), "overlap"));
        else
            REQUIRE_NOTHROW(queue.copy(from, to));
        refusals += shared ? 1 : 0;
    }
    CHECK((refusals > 50 && refusals < 350));
    View const matrix{memory.data(), Vec{4, 4}};
    CHECK(
        mentions(errorOf([&] { queue.copy(matrix.subview({0, 0}, {4, 1}), View{memory.data() + 4, 4}); }), "overlap"));
}

} // namespace suri::test::lifetime_test
