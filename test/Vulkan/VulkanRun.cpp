// Runs a compute shader on the Vulkan driver that uses the CPU, which is Mesa's lavapipe:
//
//     kerf-vulkan-run SHADER.spv GROUPS PUSH_CONSTANTS BUFFER...
//
// Each BUFFER is a file, bound as a storage buffer in set 0 and written back afterwards. The
// process runs one dispatch and exits, so it destroys nothing but the device.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <span>
#include <string>
#include <vector>
#include <vulkan/vulkan.h>

namespace {

struct Device {
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice handle = VK_NULL_HANDLE;
};

struct Buffer {
  VkDescriptorBufferInfo descriptor;
  std::span<char> bytes;
};

struct Pipeline {
  VkDescriptorSetLayout setLayout = VK_NULL_HANDLE;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkPipeline handle = VK_NULL_HANDLE;
};

} // namespace

[[noreturn]] static void fail(const std::string &why) {
  std::fprintf(stderr, "kerf-vulkan-run: %s\n", why.c_str());
  std::exit(EXIT_FAILURE);
}

static void check(VkResult result, const std::string &action) {
  if (result != VK_SUCCESS)
    fail("cannot " + action + ": Vulkan error " + std::to_string(result));
}

static std::vector<char> readFile(const char *path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
  if (bytes.empty())
    fail(std::string("cannot read ") + path);
  return bytes;
}

static VkPhysicalDevice findCpuDevice() {
  VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                .apiVersion = VK_API_VERSION_1_2};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  check(vkCreateInstance(&info, nullptr, &instance), "find a driver");
  uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(instance, &count, nullptr), "count the devices");
  std::vector<VkPhysicalDevice> devices(count);
  check(vkEnumeratePhysicalDevices(instance, &count, devices.data()), "list the devices");
  for (VkPhysicalDevice device : devices) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
      return device;
  }
  fail("lavapipe is not installed");
}

/// With every feature that it has, and its one queue.
static Device openDevice() {
  Device device{findCpuDevice()};
  VkPhysicalDeviceVulkan12Features newest{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features newer{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                         &newest};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &newer};
  vkGetPhysicalDeviceFeatures2(device.physical, &features);
  const float priority = 1;
  VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                .queueCount = 1,
                                .pQueuePriorities = &priority};
  VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                          .pNext = &features,
                          .queueCreateInfoCount = 1,
                          .pQueueCreateInfos = &queue};
  check(vkCreateDevice(device.physical, &info, nullptr, &device.handle), "open the device");
  return device;
}

static Buffer makeBuffer(Device device, std::span<const char> contents) {
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = contents.size(),
                          .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  VkBuffer buffer = VK_NULL_HANDLE;
  check(vkCreateBuffer(device.handle, &info, nullptr, &buffer), "create a buffer");
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device.handle, buffer, &needs);
  // A CPU has one type of memory, which the host can map.
  VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .allocationSize = needs.size};
  VkDeviceMemory memory = VK_NULL_HANDLE;
  check(vkAllocateMemory(device.handle, &allocation, nullptr, &memory), "allocate memory");
  check(vkBindBufferMemory(device.handle, buffer, memory, 0), "bind memory");
  void *mapped = nullptr;
  check(vkMapMemory(device.handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map memory");
  std::memcpy(mapped, contents.data(), contents.size());
  return {{buffer, 0, contents.size()}, {static_cast<char *>(mapped), contents.size()}};
}

static Pipeline makePipeline(VkDevice device, std::span<const char> code, uint32_t bufferCount,
                             uint32_t pushBytes) {
  Pipeline pipeline;
  std::vector<VkDescriptorSetLayoutBinding> bindings(bufferCount);
  for (uint32_t index = 0; index < bufferCount; ++index)
    bindings[index] = {index, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
  VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                      .bindingCount = bufferCount,
                                      .pBindings = bindings.data()};
  check(vkCreateDescriptorSetLayout(device, &set, nullptr, &pipeline.setLayout), "lay out the set");
  VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, pushBytes};
  VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                    .setLayoutCount = 1,
                                    .pSetLayouts = &pipeline.setLayout,
                                    .pushConstantRangeCount = 1,
                                    .pPushConstantRanges = &range};
  check(vkCreatePipelineLayout(device, &layout, nullptr, &pipeline.layout), "lay out the pipeline");

  VkShaderModuleCreateInfo shader{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                  .codeSize = code.size(),
                                  .pCode = reinterpret_cast<const uint32_t *>(code.data())};
  VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "main"},
      .layout = pipeline.layout};
  check(vkCreateShaderModule(device, &shader, nullptr, &info.stage.module), "load the shader");
  check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline.handle),
        "compile the shader");
  return pipeline;
}

static VkDescriptorSet makeSet(VkDevice device, VkDescriptorSetLayout layout,
                               std::span<const Buffer> buffers) {
  VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, uint32_t(buffers.size())};
  VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                  .maxSets = 1,
                                  .poolSizeCount = 1,
                                  .pPoolSizes = &size};
  VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                   .descriptorSetCount = 1,
                                   .pSetLayouts = &layout};
  check(vkCreateDescriptorPool(device, &pool, nullptr, &info.descriptorPool), "create a pool");
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(vkAllocateDescriptorSets(device, &info, &set), "allocate the set");
  for (uint32_t index = 0; index < buffers.size(); ++index) {
    VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               .dstSet = set,
                               .dstBinding = index,
                               .descriptorCount = 1,
                               .descriptorType = size.type,
                               .pBufferInfo = &buffers[index].descriptor};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }
  return set;
}

static void dispatch(VkDevice device, const Pipeline &pipeline, VkDescriptorSet set,
                     std::span<const char> push, uint32_t groups) {
  VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                   .commandBufferCount = 1};
  check(vkCreateCommandPool(device, &pool, nullptr, &info.commandPool), "create a command pool");
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check(vkAllocateCommandBuffers(device, &info, &commands), "allocate commands");
  VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin), "begin the commands");
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout, 0, 1, &set, 0,
                          nullptr);
  vkCmdPushConstants(commands, pipeline.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push.size(),
                     push.data());
  vkCmdDispatch(commands, groups, 1, 1);
  check(vkEndCommandBuffer(commands), "end the commands");

  VkQueue queue = VK_NULL_HANDLE;
  vkGetDeviceQueue(device, 0, 0, &queue);
  VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                      .commandBufferCount = 1,
                      .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE), "submit the commands");
  check(vkQueueWaitIdle(queue), "finish the dispatch");
}

int main(int argc, char **argv) {
  constexpr int firstBuffer = 4;
  if (argc <= firstBuffer)
    fail("usage: kerf-vulkan-run SHADER.spv GROUPS PUSH_CONSTANTS BUFFER...");
  Device device = openDevice();
  std::vector<char> push = readFile(argv[3]);
  std::vector<Buffer> buffers;
  for (const char *path : std::span(argv + firstBuffer, argv + argc))
    buffers.push_back(makeBuffer(device, readFile(path)));
  Pipeline pipeline = makePipeline(device.handle, readFile(argv[1]), buffers.size(), push.size());
  dispatch(device.handle, pipeline, makeSet(device.handle, pipeline.setLayout, buffers), push,
           std::strtoul(argv[2], nullptr, 10));
  for (size_t index = 0; index < buffers.size(); ++index) {
    std::span<char> bytes = buffers[index].bytes;
    if (!std::ofstream(argv[firstBuffer + index], std::ios::binary)
             .write(bytes.data(), std::ssize(bytes))
             .flush())
      fail(std::string("cannot write ") + argv[firstBuffer + index]);
  }
  vkDestroyDevice(device.handle, nullptr);
}
