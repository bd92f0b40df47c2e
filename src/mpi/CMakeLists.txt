# libwefft_mpi. Its inner names start with wm_, since static linking puts them beside libwefft's wf_.
# The decomposition needs no MPI, so its tests run everywhere.
set(src ${PROJECT_SOURCE_DIR}/src)
add_library(wefft_mpi_boxes OBJECT EXCLUDE_FROM_ALL boxes.c grid.c region.c route.c schedule.c)
target_include_directories(wefft_mpi_boxes PUBLIC ${PROJECT_SOURCE_DIR}/include ${src})
if(NOT MPI_C_FOUND)
  return()
endif()

add_library(wefft_mpi_objects OBJECT
  board.c execute.c local.c plan.c pme.c step.c task.c team.c transport.c)
target_link_libraries(wefft_mpi_objects PRIVATE wefft_mpi_boxes MPI::MPI_C)
set(objects $<TARGET_OBJECTS:wefft_mpi_boxes> $<TARGET_OBJECTS:wefft_mpi_objects>)

# The shared library calls only libwefft's public functions, and compiles the sources that it shares.
add_library(wefft_mpi SHARED ${objects} forward_error.c
  ${src}/api/tagged.c ${src}/base/roots.c ${src}/solvers/pme_inputs.c ${src}/solvers/pme_op.c)
set_source_files_properties(${src}/solvers/pme_op.c
  PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=fast")
target_include_directories(wefft_mpi PRIVATE ${src})
target_link_libraries(wefft_mpi PUBLIC wefft MPI::MPI_C PRIVATE m rt)
set_target_properties(wefft_mpi PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH $ORIGIN
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(wefft_mpi_static STATIC ${objects})
target_link_libraries(wefft_mpi_static PUBLIC wefft_static MPI::MPI_C PRIVATE rt)
set_target_properties(wefft_mpi_static PROPERTIES OUTPUT_NAME wefft_mpi)

foreach(name mpi mpi_static)
  set_target_properties(wefft_${name} PROPERTIES EXPORT_NAME ${name})
  add_library(wefft::${name} ALIAS wefft_${name})
endforeach()
