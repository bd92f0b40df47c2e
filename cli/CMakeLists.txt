# What the commands and the benchmark share. It uses only the types of the public header.
add_library(wefft_cli_common STATIC
  layout.c message.c parallel.c problem_text.c progress.c scalar.c)
target_include_directories(wefft_cli_common PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(wefft_cli_common PUBLIC m Threads::Threads)
