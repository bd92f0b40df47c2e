# Defines wefft::wefft, the shared library, and wefft::wefft_static.
include(CMakeFindDependencyMacro)

# FindThreads refuses a project with neither C nor C++, which can still use the shared library.
if(CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED)
  find_dependency(Threads)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/wefft-targets.cmake)
