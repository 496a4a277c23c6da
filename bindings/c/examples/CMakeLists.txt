# cmake -S . -B build -DCMAKE_PREFIX_PATH=where/layersim/is && cmake --build build
cmake_minimum_required(VERSION 3.18)
project(hello C CXX)

find_package(PkgConfig REQUIRED)
pkg_check_modules(layersim REQUIRED IMPORTED_TARGET layersim)

add_executable(hello_cpp hello.cpp)
target_compile_features(hello_cpp PRIVATE cxx_std_17)
target_link_libraries(hello_cpp PRIVATE PkgConfig::layersim)

# With the static library, the program needs no file of layersim's to run.
find_library(layersim_archive liblayersim.a HINTS ${layersim_LIBRARY_DIRS} REQUIRED)
list(REMOVE_ITEM layersim_STATIC_LIBRARIES layersim)
add_executable(hello_c hello.c)
target_include_directories(hello_c PRIVATE ${layersim_INCLUDE_DIRS})
target_link_libraries(hello_c PRIVATE ${layersim_archive} ${layersim_STATIC_LIBRARIES})
