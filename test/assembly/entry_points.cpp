// For entry_points.py.
#include "../support/apart_kernels.hpp"

namespace suri::test {

void launchAll(Queue<Cuda> const& queue, View<int> a, View<int, 3> box, View<Index> addresses) {
    queue.launch(over(1), plain::WriteThenRead{}, View<int const>{a}, a, a);
    queue.launch(over(box.extent()), plain::Number{}, box);
    queue.launch(over(1), plain::Count{}, a, a);
    queue.launch(over(1), unsafe::WriteThroughElement{}, a, addresses, a);
    queue.launch(over(1), unsafe::MeetInPairs{}, a, a, a);
    queue.launch(over(1), unsafe::CountOutsideTheLoop{}, a, a);
    queue.launch(over(1), unsafe::TwoLoops{}, a, a);
}

} // namespace suri::test
