find_package(Boost REQUIRED CONFIG COMPONENTS context)
kerf_add_library(KerfRunner KerfFrontend Boost::context)

# Every access that a kernel makes passes through these, so they are optimised in any build.
set_source_files_properties(Machine.cpp Memory.cpp RaceDetector.cpp Runtime.cpp Scheduler.cpp
                            PROPERTIES COMPILE_OPTIONS -O2)
