# The install tree. No file in it names the prefix, so it can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS wefft wefft_static EXPORT wefft_targets
  LIBRARY DESTINATION lib ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
if(MPI_C_FOUND)
  install(TARGETS wefft_mpi wefft_mpi_static LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
endif()
install(DIRECTORY include/wefft DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/wefft)

install(EXPORT wefft_targets NAMESPACE wefft:: FILE wefft-targets.cmake DESTINATION lib/cmake/wefft)
write_basic_package_version_file(wefft-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/wefft-config.cmake ${PROJECT_BINARY_DIR}/wefft-config-version.cmake
  DESTINATION lib/cmake/wefft)

list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flags)
configure_file(cmake/wefft.pc.in wefft.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/wefft.pc DESTINATION lib/pkgconfig)
