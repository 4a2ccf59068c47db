// Compiled, never run: it makes the compiler build both twins of each kernel, so that their registers can be read.
#include "../gpu/twins.hpp"

void launchAll(suri::Queue<suri::detail::FileGpu> const& queue, suri::View<float> flat, suri::View<float, 2> matrix) {
    queue.launch(suri::over(1), Saxpy{}, 1.0F, flat, flat);
    queue.launch(suri::over(matrix.extent()), Transpose{}, matrix, matrix);
    queue.launch(suri::over(1), BlockReduce{}, flat, flat);
}
