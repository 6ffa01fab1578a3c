// What kerf does as Clang's parser hands over each declaration.

#ifndef KERF_LIB_FRONTEND_CONSUMER_H
#define KERF_LIB_FRONTEND_CONSUMER_H

#include "clang/AST/ASTConsumer.h"
#include "llvm/ADT/StringRef.h"
#include <memory>
#include <vector>

namespace kerf {

/// The consumer lists `definitions`, and refuses a struct that is too large by setting
/// `isTooLarge`. If the parser skips bodies, it keeps those of device functions and of
/// `onlyKernel`.
std::unique_ptr<clang::ASTConsumer> createConsumer(std::vector<clang::Decl *> &definitions,
                                                   bool &isTooLarge, llvm::StringRef onlyKernel);

} // namespace kerf

#endif // KERF_LIB_FRONTEND_CONSUMER_H
