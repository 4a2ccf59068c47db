/// Products of matrix tiles on the matrix cores: `accumulator`, `copyPipeline`, `PaddedMatrix` and `clipped`.
/// It includes <suri/half.hpp>.
#pragma once

#include <suri/half.hpp>

#include <suri/api/copy_engine.hpp>
#include <suri/api/matrix_cores.hpp>
#include <suri/kernel/matrix/accumulator.hpp>
