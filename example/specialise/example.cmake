if(SURI_HIP_ON_NVIDIA OR SURI_HIP_ON_CPU)
    return() # HIP's module calls need libcuda on the first, and AMD's machine code cannot run on the second.
endif()

_suri_add_example(${name})
target_link_libraries(${name} PRIVATE suri::rtc)
_suri_run_example(${name})
foreach(device IN LISTS _suri_devices)
    set_property(TEST example/${name}/${device} APPEND PROPERTY ENVIRONMENT SURI_CACHE_DIR=cache)
    set_property(TEST example/${name}/${device} PROPERTY RESOURCE_LOCK example_cache)
endforeach()
