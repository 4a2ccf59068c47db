// error: give suri::as buffer.view(), or std::move(buffer)
// on: cpu

#include <suri/suri.hpp>

void mistake(suri::AnyBuffer<int>& values) {
    suri::as<suri::Cpu>(values);
}
