if(SURI_HIP_ON_NVIDIA)
    return() # HIP's module calls need libcuda there, without which the program would not start.
endif()

_suri_add_example(${name})
target_link_libraries(${name} PRIVATE suri::rtc)
_suri_run_example(${name})
foreach(device IN LISTS _suri_devices)
    set_property(TEST example/${name}/${device} APPEND PROPERTY ENVIRONMENT SURI_CACHE_DIR=cache)
    set_property(TEST example/${name}/${device} PROPERTY RESOURCE_LOCK example_cache)
endforeach()
