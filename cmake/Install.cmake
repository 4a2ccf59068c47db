# The headers, a CMake package with the runtime's sources, and a pkg-config file. All can be moved, and serve every back
# end and processor.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(_suri_package_dir "${CMAKE_INSTALL_DATADIR}/cmake/suri")

install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/suri" TYPE INCLUDE)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/src" DESTINATION "${_suri_package_dir}")
install(TARGETS suri EXPORT suriTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT suriTargets NAMESPACE suri:: DESTINATION "${_suri_package_dir}")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/suri")

# A program written against one release works with every later one.
write_basic_package_version_file("${PROJECT_BINARY_DIR}/suriConfigVersion.cmake"
                                 COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES "${PROJECT_BINARY_DIR}/suriConfigVersion.cmake"
              cmake/suriConfig.cmake
              cmake/Suri.cmake
              cmake/SuriBackend.cmake
              cmake/SuriCuda.cmake
              cmake/SuriHip.cmake
              cmake/SuriRuntime.cmake
              cmake/hip-lang-config.cmake.in
        DESTINATION "${_suri_package_dir}")

file(RELATIVE_PATH _suri_pc_to_prefix "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH _suri_pc_include "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
string(REGEX REPLACE "/$" "" _suri_pc_to_prefix "${_suri_pc_to_prefix}")
configure_file(cmake/suri.pc.in suri.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/suri.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")
