// error: comparison must take two elements
// on: cpu

#include <suri/algorithm.hpp>
#include <suri/suri.hpp>

struct Point {
    float x;
    float y;
};

void mistake(suri::AnyQueue const& queue, suri::View<Point> points) {
    suri::sort(queue, points);
}
