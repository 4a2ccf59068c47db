# SURI_SANITIZER, for Suri's own programs.

if(NOT _suri_backend STREQUAL "cpu")
    message(FATAL_ERROR "SURI_SANITIZER needs SURI_BACKEND=cpu.")
elseif(SURI_SANITIZER STREQUAL "asan")
    set(_suri_sanitize -fsanitize=address,undefined -fno-sanitize-recover=undefined)
elseif(SURI_SANITIZER STREQUAL "tsan")
    set(_suri_sanitize -fsanitize=thread)
    add_compile_definitions(SURI_DETAIL_RUNTIME_HAS_TSAN)
else()
    message(FATAL_ERROR "SURI_SANITIZER is '${SURI_SANITIZER}'; it must be asan, tsan or empty.")
endif()

# Reports need line tables only, and optimising instrumented code takes far longer than running it.
add_compile_options(${_suri_sanitize} -O0 -g1 -fno-omit-frame-pointer)
add_compile_definitions(SURI_TEST_SANITIZED)
add_link_options(${_suri_sanitize})

# The runtimes of g++ 12 and 13 crash at start where the kernel randomises 32 bits of each address.
execute_process(COMMAND setarch -R true RESULT_VARIABLE _suri_setarch_status OUTPUT_QUIET ERROR_QUIET)
if(_suri_setarch_status EQUAL 0)
    set(_suri_launcher setarch -R)
endif()
