#include "Reflection.h"
#include "kerf/Dialect/Builtins.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace kerf::spirv;
using llvm::ArrayRef;
using llvm::StringRef;

namespace {

struct ResourceKind {
  spvc_resource_type type;
  StringRef name;
  /// The argument tables in which it takes an index.
  bool buffer, texture, sampler;
};

struct ScalarType {
  spvc_basetype type;
  StringRef name;
  decltype(SpecializationConstant::defaultValue) (*read)(spvc_constant);
};

} // namespace

static constexpr ResourceKind resourceKinds[] = {
    {SPVC_RESOURCE_TYPE_STORAGE_BUFFER, "storage_buffer", true, false, false},
    {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, "uniform_buffer", true, false, false},
    {SPVC_RESOURCE_TYPE_PUSH_CONSTANT, "push_constants", true, false, false},
    {SPVC_RESOURCE_TYPE_STORAGE_IMAGE, "storage_image", false, true, false},
    {SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, "sampled_image", false, true, false},
    {SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, "combined_image_sampler", false, true, true},
    {SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS, "sampler", false, false, true},
};

template <typename As, auto Get>
static decltype(SpecializationConstant::defaultValue) readScalar(spvc_constant constant) {
  return static_cast<As>(Get(constant, 0, 0));
}

// The C interface cannot read 64-bit integers; a double of the same bits can be.
static int64_t getScalar64(spvc_constant constant, unsigned column, unsigned row) {
  return llvm::bit_cast<int64_t>(spvc_constant_get_scalar_fp64(constant, column, row));
}

static constexpr ScalarType scalarTypes[] = {
    {SPVC_BASETYPE_BOOLEAN, "bool", readScalar<bool, spvc_constant_get_scalar_u32>},
    {SPVC_BASETYPE_INT8, "char", readScalar<int64_t, spvc_constant_get_scalar_i8>},
    {SPVC_BASETYPE_UINT8, "uchar", readScalar<int64_t, spvc_constant_get_scalar_u8>},
    {SPVC_BASETYPE_INT16, "short", readScalar<int64_t, spvc_constant_get_scalar_i16>},
    {SPVC_BASETYPE_UINT16, "ushort", readScalar<int64_t, spvc_constant_get_scalar_u16>},
    {SPVC_BASETYPE_INT32, "int", readScalar<int64_t, spvc_constant_get_scalar_i32>},
    {SPVC_BASETYPE_UINT32, "uint", readScalar<int64_t, spvc_constant_get_scalar_u32>},
    {SPVC_BASETYPE_INT64, "long", readScalar<int64_t, getScalar64>},
    {SPVC_BASETYPE_UINT64, "ulong", readScalar<int64_t, getScalar64>},
    {SPVC_BASETYPE_FP16, "half", readScalar<double, spvc_constant_get_scalar_fp16>},
    {SPVC_BASETYPE_FP32, "float", readScalar<double, spvc_constant_get_scalar_fp32>},
};

static void readBlock(spvc_compiler compiler, const spvc_reflected_resource &given,
                      Resource &resource) {
  spvc_type block = spvc_compiler_get_type_handle(compiler, given.base_type_id);
  size_t bytes = 0;
  if (spvc_compiler_get_declared_struct_size(compiler, block, &bytes) != SPVC_SUCCESS)
    return;
  resource.bytes = bytes;
  unsigned last = spvc_type_get_num_member_types(block) - 1;
  spvc_type member =
      spvc_compiler_get_type_handle(compiler, spvc_type_get_member_type(block, last));
  unsigned rank = spvc_type_get_num_array_dimensions(member);
  if (rank == 0 || spvc_type_get_array_dimension(member, rank - 1) != 0)
    return;
  Resource::RuntimeArray array{spvc_compiler_get_member_name(compiler, given.base_type_id, last)};
  if (array.member.empty())
    array.member = "_m" + std::to_string(last);
  spvc_compiler_type_struct_member_offset(compiler, block, last, &array.offset);
  spvc_compiler_type_struct_member_array_stride(compiler, block, last, &array.stride);
  resource.runtimeArray = array;
}

/// GLSL lets a block's instance go without a name, and SPIRV-Cross would give it a number.
static void nameInstance(spvc_compiler compiler, const spvc_reflected_resource &given) {
  std::string block = spvc_compiler_get_name(compiler, given.base_type_id);
  if (!StringRef(spvc_compiler_get_name(compiler, given.id)).empty() || block.empty())
    return;
  block[0] = llvm::toLower(block[0]);
  spvc_compiler_set_name(compiler, given.id, (block + "Block").c_str());
}

static llvm::Expected<Resource> describe(spvc_compiler compiler, const ResourceKind &kind,
                                         const spvc_reflected_resource &given) {
  // Far more than any of MSL's tables holds.
  constexpr uint64_t maxCount = 1 << 16;
  Resource resource{kind.name, given.name};
  if (kind.type != SPVC_RESOURCE_TYPE_PUSH_CONSTANT)
    resource.descriptor = {
        spvc_compiler_get_decoration(compiler, given.id, SpvDecorationDescriptorSet),
        spvc_compiler_get_decoration(compiler, given.id, SpvDecorationBinding)};
  spvc_type type = spvc_compiler_get_type_handle(compiler, given.type_id);
  for (unsigned axis = 0; axis < spvc_type_get_num_array_dimensions(type); ++axis) {
    uint64_t extent = spvc_type_get_array_dimension(type, axis);
    if (!spvc_type_array_dimension_is_literal(type, axis) || extent == 0 ||
        extent * resource.count > maxCount)
      return llvm::createStringError("the array of descriptors '" + resource.name +
                                     "' needs a small, fixed size");
    resource.count *= extent;
  }
  if (kind.buffer) {
    nameInstance(compiler, given);
    readBlock(compiler, given, resource);
    resource.buffer = 0;
  }
  if (kind.texture)
    resource.texture = 0;
  if (kind.sampler)
    resource.sampler = 0;
  return resource;
}

/// Gives out the indices of one argument table. Resources on one descriptor share theirs.
static void number(std::vector<Resource> &resources, std::optional<unsigned> Resource::*table) {
  unsigned next = 0;
  const Resource *previous = nullptr;
  for (Resource &resource : resources) {
    if (!(resource.*table))
      continue;
    bool aliases = previous && resource.descriptor && previous->descriptor == resource.descriptor;
    unsigned first = aliases ? (previous->*table).value_or(0) : next;
    resource.*table = first;
    next = std::max(next, first + resource.count);
    previous = &resource;
  }
}

static void announce(spvc_compiler compiler, ArrayRef<Resource> aliases) {
  spvc_msl_resource_binding binding;
  spvc_msl_resource_binding_init(&binding);
  binding.stage = SpvExecutionModelGLCompute;
  Resource::Descriptor descriptor = aliases.front().descriptor.value_or(
      Resource::Descriptor{SPVC_MSL_PUSH_CONSTANT_DESC_SET, SPVC_MSL_PUSH_CONSTANT_BINDING});
  binding.desc_set = descriptor.set;
  binding.binding = descriptor.binding;
  for (const Resource &resource : aliases) {
    binding.msl_buffer = resource.buffer.value_or(binding.msl_buffer);
    binding.msl_texture = resource.texture.value_or(binding.msl_texture);
    binding.msl_sampler = resource.sampler.value_or(binding.msl_sampler);
  }
  spvc_compiler_msl_add_resource_binding(compiler, &binding);
}

llvm::Expected<std::vector<Resource>> kerf::spirv::bindResources(spvc_compiler compiler) {
  spvc_resources all = nullptr;
  if (spvc_compiler_create_shader_resources(compiler, &all) != SPVC_SUCCESS)
    return llvm::createStringError("SPIRV-Cross cannot list the module's resources");
  std::vector<Resource> resources;
  for (const ResourceKind &kind : resourceKinds) {
    const spvc_reflected_resource *list = nullptr;
    size_t count = 0;
    spvc_resources_get_resource_list_for_type(all, kind.type, &list, &count);
    for (const spvc_reflected_resource &given : ArrayRef(list, count))
      if (llvm::Error error = describe(compiler, kind, given).moveInto(resources.emplace_back()))
        return error;
  }
  llvm::sort(resources, [](const Resource &a, const Resource &b) {
    return std::tuple(!a.descriptor, a.descriptor, a.name) <
           std::tuple(!b.descriptor, b.descriptor, b.name);
  });
  resources.push_back({.kind = "buffer_sizes", .name = "spvBufferSizeConstants", .buffer = 0});
  for (auto table : {&Resource::buffer, &Resource::texture, &Resource::sampler})
    number(resources, table);

  for (ArrayRef<Resource> rest = ArrayRef(resources).drop_back(); !rest.empty();) {
    ArrayRef<Resource> aliases = rest.take_while(
        [&](const Resource &other) { return other.descriptor == rest.front().descriptor; });
    announce(compiler, aliases);
    rest = rest.drop_front(aliases.size());
  }
  return resources;
}

static void readWorkgroupSize(spvc_compiler compiler, Shader &shader) {
  spvc_specialization_constant axes[3] = {};
  // A constant that is decorated as the workgroup size overrides the execution mode.
  spvc_constant_id whole = spvc_compiler_get_work_group_size_specialization_constants(
      compiler, axes, axes + 1, axes + 2);
  for (unsigned axis = 0; axis < 3; ++axis) {
    shader.workgroupSize[axis] =
        whole ? spvc_constant_get_scalar_u32(spvc_compiler_get_constant_handle(compiler, whole), 0,
                                             axis)
              : spvc_compiler_get_execution_mode_argument_by_index(compiler,
                                                                   SpvExecutionModeLocalSize, axis);
    if (axes[axis].id)
      shader.workgroupSizeIds[axis] = axes[axis].constant_id;
  }
}

static ArrayRef<spvc_specialization_constant> constantsOf(spvc_compiler compiler) {
  const spvc_specialization_constant *list = nullptr;
  size_t count = 0;
  spvc_compiler_get_specialization_constants(compiler, &list, &count);
  return {list, count};
}

void kerf::spirv::renameConstants(spvc_compiler compiler) {
  static constexpr StringRef types[] = {"access", "address", "array", "bias",   "component",
                                        "coord",  "filter",  "level", "matrix", "sampler"};
  for (const spvc_specialization_constant &given : constantsOf(compiler)) {
    std::string name = spvc_compiler_get_name(compiler, given.id);
    if (llvm::is_contained(types, name) || findBuiltin(Language::MSL, name))
      spvc_compiler_set_name(compiler, given.id, (name + "Constant").c_str());
  }
}

void kerf::spirv::readConstants(spvc_compiler compiler, Shader &shader) {
  readWorkgroupSize(compiler, shader);
  for (const spvc_specialization_constant &given : constantsOf(compiler)) {
    spvc_constant constant = spvc_compiler_get_constant_handle(compiler, given.id);
    spvc_basetype base = spvc_type_get_basetype(
        spvc_compiler_get_type_handle(compiler, spvc_constant_get_type(constant)));
    const ScalarType *type =
        llvm::find_if(scalarTypes, [&](const ScalarType &row) { return row.type == base; });
    if (type == std::end(scalarTypes))
      continue;
    std::string name = spvc_compiler_get_name(compiler, given.id);
    std::string macro = "SPIRV_CROSS_CONSTANT_ID_" + std::to_string(given.constant_id);
    shader.constants.push_back(
        {given.constant_id, name.empty() ? "_" + std::to_string(given.id) : name, type->name,
         type->read(constant), StringRef(shader.msl).contains(macro + "\n") ? macro : ""});
  }
  llvm::sort(shader.constants, [](const auto &a, const auto &b) { return a.id < b.id; });
}
