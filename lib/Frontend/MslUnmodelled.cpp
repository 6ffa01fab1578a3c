#include "MslUnmodelled.h"
#include "HostDeclarations.h"
#include "clang/Basic/IdentifierTable.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace kerf::msl {
namespace {

constexpr StringRef unmodelledNames[] = {
    // Ray tracing.
    "raytracing", "ray", "ray_data", "intersector", "intersection_function_table",
    "intersection_params", "intersection_query", "intersection_result", "intersection_type",
    "acceleration_structure", "instance_acceleration_structure", "primitive_acceleration_structure",
    // Tensors.
    "mpp", "tensor", "tensor_ops", "cooperative_tensor", "dextents", "extents", "dynamic_extent",
    "execution_simdgroup", "execution_simdgroups", "matmul2d", "matmul2d_descriptor",
    // Other stages, and commands.
    "mesh", "mesh_grid_properties", "object_data", "imageblock", "imageblock_layout_explicit",
    "imageblock_layout_implicit", "interpolant", "patch_control_point",
    "rasterization_rate_map_data", "visible_function_table", "command_buffer", "compute_command",
    "render_command", "compute_pipeline_state", "render_pipeline_state",
    // The pixel types of imageblocks.
    "r8unorm", "r8snorm", "r16unorm", "r16snorm", "rg8unorm", "rg8snorm", "rg16unorm", "rg16snorm",
    "rgba8unorm", "rgba8snorm", "srgba8unorm", "rgba16unorm", "rgba16snorm", "rgb10a2", "rg11b10f",
    "rgb9e5",
    // Sparse textures.
    "sparse_color", "sparse_gather", "sparse_read", "sparse_sample",
    // Apple's frameworks.
    "SwiftUI", "coreimage", "realitykit", "SCNSceneBuffer"};

/// The names that a declaration at namespace scope may give to something.
SmallVector<const IdentifierInfo *, 1> declaredNames(ArrayRef<Token> words) {
  SmallVector<const IdentifierInfo *, 1> names;
  if (words.size() < 2 || words[1].is(tok::kw_namespace) ||
      (words[0].is(tok::kw_template) && words[1].isNot(tok::less)))
    return names;
  int depth = 0;
  for (size_t index = 0; index + 1 < words.size(); ++index) {
    const Token &word = words[index], &next = words[index + 1];
    depth += word.isOneOf(tok::l_paren, tok::l_brace, tok::l_square, tok::less) -
             word.isOneOf(tok::r_paren, tok::r_brace, tok::r_square, tok::greater) -
             2 * word.is(tok::greatergreater);
    if (depth > 0 || word.isNot(tok::identifier) ||
        !next.isOneOf(tok::l_paren, tok::l_brace, tok::l_square, tok::colon, tok::equal, tok::semi,
                      tok::comma))
      continue;
    names.push_back(word.getIdentifierInfo());
    if (next.isOneOf(tok::l_paren, tok::l_brace, tok::colon, tok::equal) &&
        words[0].isNot(tok::kw_typedef))
      break;
  }
  return names;
}

} // namespace

bool isUnmodelled(SourceLocation error, ArrayRef<Token> tokens) {
  return llvm::any_of(tokens, [&](const Token &token) {
    return token.getLocation() == error && token.is(tok::identifier) &&
           llvm::is_contained(unmodelledNames, token.getIdentifierInfo()->getName());
  });
}

std::vector<SourceLocation> leaveOut(std::vector<Token> &tokens,
                                     const std::set<SourceLocation> &uses) {
  std::vector<Token> kept;
  std::vector<SourceLocation> kernels;
  llvm::DenseSet<const IdentifierInfo *> gone;
  for (ArrayRef<Token> rest = ArrayRef(tokens).drop_back(); !rest.empty();) {
    ArrayRef<Token> words = firstDeclaration(rest);
    rest = rest.drop_front(words.size());
    bool opensScope = words.back().is(tok::l_brace);
    if (opensScope || llvm::none_of(words, [&](const Token &word) {
          return word.is(tok::identifier) &&
                 (uses.contains(word.getLocation()) || gone.contains(word.getIdentifierInfo()));
        })) {
      llvm::append_range(kept, words);
      continue;
    }
    size_t known = kernels.size();
    for (const Token &word : words)
      if (word.is(tok::identifier) && word.getIdentifierInfo()->isStr("kernel"))
        kernels.push_back(word.getLocation());
    // Nothing can call a kernel, so its name elsewhere is another thing's, or an instantiation.
    if (kernels.size() == known || words.front().is(tok::kw_template))
      gone.insert_range(declaredNames(words));
  }
  kept.push_back(tokens.back());
  tokens = std::move(kept);
  return kernels;
}

} // namespace kerf::msl
