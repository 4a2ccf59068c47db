add_library(kernels STATIC)
suri_target_sources(kernels twice.cpp)
target_include_directories(kernels PUBLIC .)

string(TOUPPER "${SURI_BACKEND}" backend)
target_compile_definitions(kernels PUBLIC EXPECT_${backend})
