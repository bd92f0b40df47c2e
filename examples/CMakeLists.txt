# Also a project of its own, which shows how to use an installed wefft:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=/where/wefft/is
cmake_minimum_required(VERSION 3.18)
project(wefft_examples LANGUAGES C)

if(NOT TARGET wefft::wefft)
  find_package(wefft 0.1 REQUIRED)
endif()

add_executable(real_3d real_3d.c)
target_compile_features(real_3d PRIVATE c_std_11)
target_link_libraries(real_3d PRIVATE wefft::wefft m)
