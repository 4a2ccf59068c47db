# The headers and a relocatable package, which is the same for every back end and processor.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(_suri_package_dir "${CMAKE_INSTALL_DATADIR}/cmake/suri")

install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/suri" TYPE INCLUDE)
install(TARGETS suri EXPORT suriTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT suriTargets NAMESPACE suri:: DESTINATION "${_suri_package_dir}")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/suri")

write_basic_package_version_file("${PROJECT_BINARY_DIR}/suriConfigVersion.cmake"
                                 COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES "${PROJECT_BINARY_DIR}/suriConfigVersion.cmake"
              cmake/suriConfig.cmake
              cmake/Suri.cmake
              cmake/SuriBackend.cmake
              cmake/SuriCuda.cmake
              cmake/SuriHip.cmake
              cmake/hip-lang-config.cmake.in
        DESTINATION "${_suri_package_dir}")
