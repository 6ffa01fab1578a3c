#include "kerf/Dialect/Builtins.h"
#include "kerf/Dialect/Helpers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace kerf;
using llvm::StringRef;
using enum BuiltinEffect;

#define KERF_ROUNDED(name) {name, Pure, "__" name, "kerf_" name}
#define KERF_DIRECTED(name)                                                                        \
  KERF_ROUNDED(name "_rz"), KERF_ROUNDED(name "_ru"), KERF_ROUNDED(name "_rd")
#define KERF_TEXTURE_ATOMIC(name)                                                                  \
  {"atomic_" name, UsesTextureObject, ".atomic_" name, ".atomic_" name, 310, 0, 6}

// A library function that has no row here is imported from its definition in the prelude.
static const Builtin table[] = {
    // Arithmetic.
    {"abs", Componentwise, "fabsf|fabs|kerf::abs abs labs llabs __habs", "abs fabs"},
    {"min", Componentwise, "fminf|fmin|min umin llmin ullmin __hmin", "min fmin"},
    {"max", Componentwise, "fmaxf|fmax|max umax llmax ullmax __hmax", "max fmax"},
    {"clamp", Componentwise, "kerf::clamp", "clamp"},
    {"saturate", Componentwise, "__saturatef", "saturate"},
    {"mix", Componentwise, "kerf::mix", "mix"},
    {"step", Componentwise, "kerf::step", "step"},
    {"smoothstep", Componentwise, "kerf::smoothstep", "smoothstep"},
    {"sign", Componentwise, "kerf::sign", "sign"},
    {"select", Componentwise, "kerf::select", "select"},
    {"fma", Componentwise, "fmaf|fma| __fmaf_rn __hfma", "fma"},
    {"fdim", Componentwise, "fdimf|fdim|", "fdim"},
    {"fmod", Componentwise, "fmodf|fmod|", "precise::fmod fmod"},
    {"copysign", Componentwise, "copysignf|copysign|", "copysign"},
    {"nextafter", Componentwise, "nextafterf|nextafter|", "nextafter", 310},
    {"ldexp", Componentwise, "ldexpf|ldexp| scalbnf scalbn", "ldexp"},
    {"ilogb", Componentwise, "ilogbf|ilogb|", "ilogb"},
    {"divide", Componentwise, "fdividef __fdividef __fdiv_rn", "divide"},
    {"ceil", Componentwise, "ceilf|ceil| hceil", "ceil"},
    {"floor", Componentwise, "floorf|floor| hfloor", "floor"},
    {"trunc", Componentwise, "truncf|trunc| htrunc", "trunc"},
    {"round", Componentwise, "roundf|round|", "round"},
    {"rint", Componentwise, "rintf|rint| nearbyintf nearbyint hrint", "rint"},
    {"fract", Componentwise, "kerf::fract", "fract"},
    {"isnan", Componentwise, "isnan __hisnan", "isnan"},
    {"isinf", Componentwise, "isinf", "isinf"},
    {"isfinite", Componentwise, "isfinite", "isfinite"},
    {"signbit", Componentwise, "signbit", "signbit"},

    // Powers and trigonometry. Metal's fast `pow`, `atan2` and `tanh` fail on ordinary arguments.
    {"sqrt", Componentwise, "sqrtf|sqrt| __fsqrt_rn hsqrt", "sqrt"},
    {"rsqrt", Componentwise, "rsqrtf|rsqrt| __frsqrt_rn hrsqrt", "rsqrt"},
    {"pow", Componentwise, "powf|pow| __powf", "precise::pow pow powr"},
    {"exp", Componentwise, "expf|exp| __expf hexp", "exp"},
    {"exp2", Componentwise, "exp2f|exp2| hexp2", "exp2"},
    {"exp10", Componentwise, "exp10f|exp10| __exp10f hexp10", "exp10"},
    {"log", Componentwise, "logf|log| __logf hlog", "log"},
    {"log2", Componentwise, "log2f|log2| __log2f hlog2", "log2"},
    {"log10", Componentwise, "log10f|log10| __log10f hlog10", "log10"},
    {"sin", Componentwise, "sinf|sin| __sinf hsin", "sin"},
    {"cos", Componentwise, "cosf|cos| __cosf hcos", "cos"},
    {"tan", Componentwise, "tanf|tan| __tanf", "tan"},
    {"sinpi", Componentwise, "sinpif|sinpi|", "sinpi"},
    {"cospi", Componentwise, "cospif|cospi|", "cospi"},
    {"asin", Componentwise, "asinf|asin|", "asin"},
    {"acos", Componentwise, "acosf|acos|", "acos"},
    {"atan", Componentwise, "atanf|atan|", "atan"},
    {"atan2", Componentwise, "atan2f|atan2|", "precise::atan2 atan2"},
    {"sinh", Componentwise, "sinhf|sinh|", "sinh"},
    {"cosh", Componentwise, "coshf|cosh|", "cosh"},
    {"tanh", Componentwise, "tanhf|tanh| __tanhf", "precise::tanh tanh"},
    {"asinh", Componentwise, "asinhf|asinh|", "asinh"},
    {"acosh", Componentwise, "acoshf|acosh|", "acosh"},
    {"atanh", Componentwise, "atanhf|atanh|", "atanh"},
    {"cbrt", Componentwise, "cbrtf|cbrt|", "kerf_cbrt"},
    {"hypot", Componentwise, "hypotf|hypot|", "kerf_hypot"},
    {"log1p", Componentwise, "log1pf|log1p|", "kerf_log1p"},
    {"expm1", Componentwise, "expm1f|expm1|", "kerf_expm1"},
    {"erf", Componentwise, "erff|erf|", "kerf_erf"},
    {"erfc", Componentwise, "erfcf|erfc|", "kerf_erfc"},
    {"erfcx", Componentwise, "erfcxf|erfcx|", "kerf_erfcx"},
    {"erfinv", Componentwise, "erfinvf|erfinv|", "kerf_erfinv"},
    {"erfcinv", Componentwise, "erfcinvf|erfcinv|", "kerf_erfcinv"},
    {"normcdfinv", Componentwise, "normcdfinvf|normcdfinv|", "kerf_normcdfinv"},
    {"lgamma", Componentwise, "lgammaf|lgamma|", "kerf_lgamma"},
    {"tgamma", Componentwise, "tgammaf|tgamma|", "kerf_tgamma"},
    {"remainder", Componentwise, "remainderf|remainder|", "kerf_ieee_remainder"},
    {"j0", Componentwise, "j0f|j0|", "kerf_j0"},
    {"j1", Componentwise, "j1f|j1|", "kerf_j1"},
    {"y0", Componentwise, "y0f|y0|", "kerf_y0"},
    {"y1", Componentwise, "y1f|y1|", "kerf_y1"},
    {"bessel_i0", Componentwise, "cyl_bessel_i0f|cyl_bessel_i0|", "kerf_bessel_i0"},
    {"bessel_i1", Componentwise, "cyl_bessel_i1f|cyl_bessel_i1|", "kerf_bessel_i1"},
    // Their first argument does not tell the precision.
    {"jnf", Pure, "jnf", "kerf_jn"},
    {"jn", Pure, "jn", "kerf_jn"},
    {"ynf", Pure, "ynf", "kerf_yn"},
    {"yn", Pure, "yn", "kerf_yn"},
    {"msl_frexp", Outputs, "kerf::frexp", "frexp"},
    {"msl_modf", Outputs, "kerf::modf", "modf"},
    {"frexp", Outputs, "frexpf|frexp|", "kerf_frexp"},
    {"modf", Outputs, "modff|modf|", "kerf_modf"},
    {"sincos", Outputs, "sincosf|sincos| __sincosf", "kerf_sincos"},

    // Arithmetic with a directed rounding.
    KERF_DIRECTED("fadd"),
    KERF_DIRECTED("fsub"),
    KERF_DIRECTED("fmul"),
    KERF_DIRECTED("fdiv"),
    KERF_DIRECTED("frcp"),
    KERF_DIRECTED("fsqrt"),
    KERF_DIRECTED("fmaf"),
    KERF_DIRECTED("int2float"),
    KERF_DIRECTED("uint2float"),
    KERF_DIRECTED("ll2float"),
    KERF_DIRECTED("ull2float"),

    // Bits.
    {"popcount", Componentwise, "kerf::popcount __popc __popcll", "popcount"},
    {"clz", Componentwise, "kerf::clz __clz __clzll", "clz"},
    {"ctz", Componentwise, "kerf::ctz", "ctz"},
    {"ffs", Componentwise, "kerf::ffs __ffs __ffsll", "kerf_ffs"},
    {"reverse_bits", Componentwise, "kerf::reverse_bits __brev __brevll", "reverse_bits"},
    {"mulhi", Componentwise, "kerf::mulhi __mulhi __umulhi __mul64hi __umul64hi", "mulhi"},
    {"mul24", Componentwise, "kerf::mul24 __mul24 __umul24", "kerf_mul24"},

    // Geometry.
    {"dot", Pure, "kerf::dot", "dot"},
    {"cross", Pure, "kerf::cross", "cross"},
    {"length", Pure, "kerf::length", "length"},
    {"length_squared", Pure, "kerf::length_squared", "length_squared"},
    {"distance", Pure, "kerf::distance", "distance"},
    {"normalize", Pure, "kerf::normalize", "normalize"},
    {"transpose", Pure, "kerf::transpose", "transpose"},
    {"all", Pure, "kerf::all", "all"},
    {"any", Pure, "kerf::any", "any"},

    // MSL's SIMD-group functions, among whichever lanes are active.
    {"simd_sum", WarpUniform, "kerf::simd_sum", "simd_sum", 0, 0, 7},
    {"simd_product", WarpUniform, "kerf::simd_product", "simd_product", 0, 0, 7},
    {"simd_min", WarpUniform, "kerf::simd_min", "simd_min", 0, 0, 7},
    {"simd_max", WarpUniform, "kerf::simd_max", "simd_max", 0, 0, 7},
    {"simd_and", WarpUniform, "kerf::simd_and", "simd_and", 0, 0, 7},
    {"simd_or", WarpUniform, "kerf::simd_or", "simd_or", 0, 0, 7},
    {"simd_xor", WarpUniform, "kerf::simd_xor", "simd_xor", 0, 0, 7},
    {"simd_all", WarpUniform, "kerf::simd_all", "simd_all"},
    {"simd_any", WarpUniform, "kerf::simd_any", "simd_any"},
    {"simd_ballot", WarpUniform, "kerf::simd_ballot", "simd_ballot"},
    {"simd_active_threads_mask", WarpUniform, "kerf::simd_active", "simd_active_threads_mask"},
    {"simd_broadcast", WarpUniform, "kerf::simd_shuffle", "simd_broadcast"},
    {"simd_broadcast_first", WarpUniform, "kerf::simd_broadcast_first", "simd_broadcast_first"},
    {"simd_is_first", WarpVarying, "kerf::simd_is_first", "simd_is_first"},
    {"simd_shuffle", WarpVarying, "kerf::simd_shuffle", "simd_shuffle"},
    {"simd_shuffle_up", WarpVarying, "kerf::simd_shuffle_up", "simd_shuffle_up"},
    {"simd_shuffle_down", WarpVarying, "kerf::simd_shuffle_down", "simd_shuffle_down"},
    {"simd_shuffle_xor", WarpVarying, "kerf::simd_shuffle_xor", "simd_shuffle_xor"},
    {"simd_shuffle_rotate_up", WarpVarying, "kerf::simd_shuffle_rotate_up",
     "simd_shuffle_rotate_up"},
    {"simd_shuffle_rotate_down", WarpVarying, "kerf::simd_shuffle_rotate_down",
     "simd_shuffle_rotate_down"},
    {"simd_prefix_inclusive_sum", WarpVarying, "kerf::simd_prefix_inclusive_sum",
     "simd_prefix_inclusive_sum", 0, 0, 7},
    {"simd_prefix_exclusive_sum", WarpVarying, "kerf::simd_prefix_exclusive_sum",
     "simd_prefix_exclusive_sum", 0, 0, 7},
    {"simd_prefix_inclusive_product", WarpVarying, "kerf::simd_prefix_inclusive_product",
     "simd_prefix_inclusive_product", 0, 0, 7},
    {"simd_prefix_exclusive_product", WarpVarying, "kerf::simd_prefix_exclusive_product",
     "simd_prefix_exclusive_product", 0, 0, 7},

    // CUDA's warp functions. The first argument is the mask of the lanes that take part.
    {"shfl", WarpVarying, "__shfl_sync", "kerf_shfl"},
    {"shfl_up", WarpVarying, "__shfl_up_sync", "kerf_shfl_up"},
    {"shfl_down", WarpVarying, "__shfl_down_sync", "kerf_shfl_down"},
    {"shfl_xor", WarpVarying, "__shfl_xor_sync", "kerf_shfl_xor"},
    {"ballot", WarpUniform, "__ballot_sync", "kerf_ballot"},
    {"vote_all", WarpUniform, "__all_sync", "kerf_vote_all"},
    {"vote_any", WarpUniform, "__any_sync", "kerf_vote_any"},
    {"active_mask", WarpUniform, "__activemask", "kerf_active_mask"},
    {"match_any", WarpVarying, "__match_any_sync", "kerf_match_any"},
    {"reduce_add", WarpUniform, "__reduce_add_sync", "kerf_reduce_add", 0, 80, 7},
    {"reduce_min", WarpUniform, "__reduce_min_sync", "kerf_reduce_min", 0, 80, 7},
    {"reduce_max", WarpUniform, "__reduce_max_sync", "kerf_reduce_max", 0, 80, 7},
    {"reduce_and", WarpUniform, "__reduce_and_sync", "kerf_reduce_and", 0, 80, 7},
    {"reduce_or", WarpUniform, "__reduce_or_sync", "kerf_reduce_or", 0, 80, 7},
    {"reduce_xor", WarpUniform, "__reduce_xor_sync", "kerf_reduce_xor", 0, 80, 7},
    {"block_count", BlockVote, "__syncthreads_count", "kerf_block_tally"},
    {"block_all", BlockVote, "__syncthreads_and", "kerf_block_all"},
    {"block_any", BlockVote, "__syncthreads_or", "kerf_block_any"},

    // Textures.
    {"texture_read", ReadsTexture, ".read", ".read"},
    {"texture_sample", ReadsTexture, ".sample", ".sample"},
    {"texture_gather", ReadsTexture, ".gather", ".gather"},
    {"texture_write", WritesTexture, ".write", ".write"},
    {"texture_width", Pure, ".get_width", ".get_width"},
    {"texture_height", Pure, ".get_height", ".get_height"},
    {"texture_depth", Pure, ".get_depth", ".get_depth"},
    {"texture_levels", Pure, ".get_num_mip_levels", ".get_num_mip_levels"},
    {"texture_is_null", Pure, "kerf::is_null_texture", "is_null_texture"},
    {"texture_layers", Pure, ".get_array_size", ".get_array_size"},
    KERF_TEXTURE_ATOMIC("load"),
    KERF_TEXTURE_ATOMIC("store"),
    KERF_TEXTURE_ATOMIC("exchange"),
    KERF_TEXTURE_ATOMIC("compare_exchange_weak"),
    KERF_TEXTURE_ATOMIC("fetch_add"),
    KERF_TEXTURE_ATOMIC("fetch_sub"),
    KERF_TEXTURE_ATOMIC("fetch_and"),
    KERF_TEXTURE_ATOMIC("fetch_or"),
    KERF_TEXTURE_ATOMIC("fetch_xor"),
    KERF_TEXTURE_ATOMIC("fetch_min"),
    KERF_TEXTURE_ATOMIC("fetch_max"),

    // CUDA's texture and surface objects. Within CUDA these calls are opaque.
    {"tex1Dfetch", UsesTextureObject, "tex1Dfetch", ""},
    {"tex1D", UsesTextureObject, "tex1D", ""},
    {"tex2D", UsesTextureObject, "tex2D", ""},
    {"tex3D", UsesTextureObject, "tex3D", ""},
    {"tex1DLayered", UsesTextureObject, "tex1DLayered", ""},
    {"tex2DLayered", UsesTextureObject, "tex2DLayered", ""},
    {"surf1Dread", UsesTextureObject, "surf1Dread", ""},
    {"surf1Dwrite", UsesTextureObject, "surf1Dwrite", ""},
    {"surf2Dread", UsesTextureObject, "surf2Dread", ""},
    {"surf2Dwrite", UsesTextureObject, "surf2Dwrite", ""},
    {"surf3Dread", UsesTextureObject, "surf3Dread", ""},
    {"surf3Dwrite", UsesTextureObject, "surf3Dwrite", ""},
    {"surf1DLayeredread", UsesTextureObject, "surf1DLayeredread", ""},
    {"surf1DLayeredwrite", UsesTextureObject, "surf1DLayeredwrite", ""},
    {"surf2DLayeredread", UsesTextureObject, "surf2DLayeredread", ""},
    {"surf2DLayeredwrite", UsesTextureObject, "surf2DLayeredwrite", ""},

    // The rest. For `model`, see OpaqueModels.h.
    {"model", Pure, "", ""},
    {"function_constant_defined", Pure, "", "is_function_constant_defined"},
    {"load_cached", Loads, "__ldg __ldca __ldcg __ldcs __ldlu", "kerf_load"},
    {"assume", Assumes, "__builtin_assume", "__builtin_assume"},
    {"assert", Assumes, "assert __kerf_assert", "assert __kerf_assert"},
    {"malloc", Allocates, "malloc", ""},
    {"free", External, "free", ""},
    {"printf", External, "printf", ""},
    {"trap", External, "__trap", ""},
    {"unreachable", External, "__builtin_unreachable", "__builtin_unreachable"},
    {"clock", External, "clock64 clock", ""},
    {"sleep", External, "__nanosleep", ""},
};

llvm::ArrayRef<Builtin> kerf::allBuiltins() { return table; }

const Builtin *kerf::findBuiltin(StringRef name) {
  static const llvm::StringMap<const Builtin *> byName = [] {
    llvm::StringMap<const Builtin *> rows;
    for (const Builtin &row : table)
      rows[row.name] = &row;
    return rows;
  }();
  return byName.lookup(name);
}

static llvm::StringMap<const Builtin *> indexSpellings(Language language) {
  llvm::StringMap<const Builtin *> rows;
  for (const Builtin &row : table) {
    llvm::SmallVector<StringRef> spellings;
    llvm::SplitString(row.spellings(language), spellings, " |");
    for (StringRef spelling : spellings)
      if (!isHelperName(spelling))
        rows.try_emplace(spelling, &row);
  }
  return rows;
}

const Builtin *kerf::findBuiltin(Language language, StringRef spelling) {
  static const auto cuda = indexSpellings(Language::CUDA), msl = indexSpellings(Language::MSL);
  return (language == Language::CUDA ? cuda : msl).lookup(spelling);
}
