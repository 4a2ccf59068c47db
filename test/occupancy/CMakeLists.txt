# The occupancy calculator against NVIDIA's header, NVIDIA's driver and LLVM. Each runs in one build.

if(SURI_SANITIZER OR SURI_HIP_ON_NVIDIA OR SURI_HIP_ON_CPU)
    return()
endif()

if(_suri_backend STREQUAL "cpu")
    add_executable(occupancy_llvm llvm_test.cpp)
    target_link_libraries(occupancy_llvm PRIVATE suri::suri test_main)
    _suri_add_run(occupancy/llvm cpu ../../bin/occupancy_llvm)

    suri_add_executable(occupancy_manual manual.cpp)
    _suri_add_run(occupancy/manual cpu ../../bin/occupancy_manual)
    set_tests_properties(occupancy/manual PROPERTIES PASS_REGULAR_EXPRESSION
        "^1 block, limited by registers\n9 registers fewer gives one more block\n640 threads fill 62[.]5%\n$")
elseif(_suri_backend STREQUAL "cuda" AND CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA"
       AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.4) # For __maxnreg__.
    # The host compiler builds this one, and it needs no GPU.
    add_executable(occupancy_cuda_header cuda_header_test.cpp)
    target_include_directories(occupancy_cuda_header SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
    target_link_libraries(occupancy_cuda_header PRIVATE suri::suri test_main)
    _suri_add_run(occupancy/cuda_header cpu ../../bin/occupancy_cuda_header)

    suri_add_executable(occupancy_cuda_driver cuda_driver.cpp)
    _suri_add_run(occupancy/cuda_driver cuda ../../bin/occupancy_cuda_driver)
endif()
