// The hooks that make Clang's semantic analysis of C++ accept MSL's address spaces.

#ifndef KERF_LIB_FRONTEND_MSLSEMA_H
#define KERF_LIB_FRONTEND_MSLSEMA_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringRef.h"
#include <set>
#include <tuple>

namespace clang {
class ASTMutationListener;
class Diagnostic;
class TargetInfo;
} // namespace clang

namespace kerf::msl {

/// The operands of Clang's `address_space` attribute.
enum AddressSpace : unsigned {
  Thread = 0,
  Device = 1,
  Constant = 2,
  Threadgroup = 3,
  /// On a thread method that has namesakes in other spaces.
  ThreadOnly = 5,
};

/// Attributes that only the token filter writes. The first stands where any qualifier stood.
constexpr const char *qualifierAttribute = "msl_qualifier";
constexpr const char *functionConstantAttribute = "msl_function_constant";
/// Followed by the number of the address space.
constexpr llvm::StringLiteral methodAttributePrefix = "msl_method_";

/// Like `host`, but its default address space contains the others, so that copy constructors and
/// methods work on objects anywhere.
clang::TargetInfo *createTarget(clang::TargetInfo &host);

/// Keeps the overloads of a method for different address spaces unambiguous.
clang::ASTMutationListener &methodOverloadListener();

/// An operand that Sema refused although MSL allows it. The next parse passes it to `function`.
struct Wrapper {
  clang::SourceLocation first;
  clang::SourceLocation last;
  llvm::StringRef function;

  bool operator<(const Wrapper &other) const {
    return std::tie(first, last) < std::tie(other.first, other.last);
  }
};
using Wrappers = std::set<Wrapper>;

/// Adds the wrappers that would avoid `error`, if there are any.
void suggestWrappers(const clang::Diagnostic &error, Wrappers &wrappers);

} // namespace kerf::msl

#endif // KERF_LIB_FRONTEND_MSLSEMA_H
