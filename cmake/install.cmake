# The install tree. No file in it names the prefix, so it can be moved.
include(CMakePackageConfigHelpers)

# wefft_install_package(name targets...): libraries, their CMake targets, and name.pc.
function(wefft_install_package name)
  install(TARGETS ${ARGN} EXPORT ${name}-targets
    LIBRARY DESTINATION lib ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
  install(EXPORT ${name}-targets NAMESPACE wefft:: DESTINATION lib/cmake/wefft)
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flags)
wefft_install_package(wefft wefft wefft_static)
if(TARGET wefft_mpi)
  wefft_install_package(wefft-mpi wefft_mpi wefft_mpi_static)
endif()
if(TARGET wefft_fortran)
  target_include_directories(wefft_fortran INTERFACE $<INSTALL_INTERFACE:lib/wefft/fortran>)
  wefft_install_package(wefft-fortran wefft_fortran)
  install(DIRECTORY ${fortran_modules}/ DESTINATION lib/wefft/fortran)
endif()
install(DIRECTORY include/wefft DESTINATION include)
install(FILES ${fortran_source} DESTINATION share/wefft)
install(FILES LICENSE DESTINATION share/doc/wefft)

configure_file(cmake/wefft-config.cmake.in install/wefft-config.cmake @ONLY)
write_basic_package_version_file(install/wefft-config-version.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/install/ DESTINATION lib/cmake/wefft)
