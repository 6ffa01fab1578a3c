# The tests here compare kerf's output with what a Vulkan driver makes of the same shader.

find_package(Vulkan QUIET)
if(Vulkan_FOUND)
  kerf_add_tool(kerf-vulkan-run Vulkan::Vulkan)
else()
  message(STATUS "No Vulkan SDK: the comparison with lavapipe will not run")
endif()
