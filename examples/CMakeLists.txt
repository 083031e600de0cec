cmake_minimum_required(VERSION 4.4)
project(stir C)

find_package(Billow 0.1 REQUIRED)
add_executable(stir stir.c)
target_link_libraries(stir PRIVATE Billow::billow) # or Billow::static
