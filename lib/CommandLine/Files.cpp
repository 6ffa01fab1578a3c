#include "Files.h"
#include "Command.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include <filesystem>
#include <unistd.h>

using namespace kerf::cli;
namespace fs = llvm::sys::fs;

static Error cannot(StringRef verb, StringRef path, std::error_code why) {
  return failure("cannot " + verb + " '" + path + "': " + why.message());
}

Expected<std::string> kerf::cli::readFile(StringRef path) {
  bool isStream = path == standardStream;
  Expected<fs::file_t> file = isStream ? fs::getStdinHandle() : fs::openNativeFileForRead(path);
  if (!file)
    return cannot("read", path, errorToErrorCode(file.takeError()));
  llvm::scope_exit close([&] {
    if (!isStream)
      std::ignore = fs::closeFile(*file);
  });
  std::string bytes;
  std::vector<char> chunk(size_t(1) << 16);
  while (bytes.size() <= maxFileBytes) {
    Expected<size_t> count = fs::readNativeFile(*file, chunk);
    if (!count)
      return cannot("read", path, errorToErrorCode(count.takeError()));
    if (*count == 0)
      break;
    bytes.append(chunk.data(), *count);
  }
  return bytes;
}

std::string kerf::cli::realPath(StringRef path) {
  constexpr unsigned maxLinks = 40;
  std::error_code error;
  std::filesystem::path place = std::filesystem::absolute(path.str(), error);
  // `weakly_canonical` does not follow a link to a file that is yet to be made.
  for (unsigned links = 0; links < maxLinks && std::filesystem::is_symlink(place, error); ++links)
    place = place.parent_path() / std::filesystem::read_symlink(place, error);
  std::filesystem::path real = std::filesystem::weakly_canonical(place, error);
  return (error ? place : real).string();
}

std::string kerf::cli::workingPath(StringRef path) {
  std::string real = realPath(path);
  StringRef relative = real;
  relative.consume_front(StringRef(realPath(".")).rtrim('/').str() + "/");
  return relative.str();
}

/// Writes and flushes `stream`, and leaves it with no error pending.
static std::error_code writeAll(llvm::raw_fd_ostream &stream, StringRef bytes) {
  (stream << bytes).flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

bool kerf::cli::isSpecialFile(StringRef path) {
  fs::file_status status;
  return !fs::status(path, status) && fs::is_other(status);
}

static std::error_code writeStream(const Output &output) {
  std::error_code error;
  llvm::raw_fd_ostream stream(output.path, error);
  return error ? error : writeAll(stream, output.bytes);
}

/// Writes a new file beside `place`, and names it in `temporary`.
static std::error_code writeBeside(StringRef place, StringRef bytes, std::string &temporary) {
  fs::file_status old;
  bool replaces = !fs::status(place, old);
  if (replaces && fs::is_directory(old))
    return std::make_error_code(std::errc::is_a_directory);
  int file = -1;
  std::error_code error;
  // `createUniqueFile` would also replace each % in the folder's name.
  do {
    llvm::SmallString<32> name;
    fs::createUniquePath(".kerf-%%%%%%%%.tmp", name, /*MakeAbsolute=*/false);
    temporary = (llvm::sys::path::parent_path(place) + "/" + name).str();
    error = fs::openFileForWrite(temporary, file, fs::CD_CreateNew, fs::OF_None,
                                 replaces ? fs::owner_read | fs::owner_write
                                          : fs::all_read | fs::all_write);
  } while (error == std::errc::file_exists);
  if (error)
    return error;
  llvm::sys::RemoveFileOnSignal(temporary);
  llvm::raw_fd_ostream stream(file, /*shouldClose=*/true);
  if (replaces) {
    // Only a privileged user can give a file away, and some file systems have no permissions.
    std::ignore = fs::changeFileOwnership(file, old.getUser(), old.getGroup());
    std::ignore = fs::setPermissions(file, old.permissions());
  }
  error = writeAll(stream, bytes);
  if (!error && replaces && ::fsync(file) != 0)
    error = llvm::errnoAsErrorCode();
  return error;
}

Error kerf::cli::writeFiles(ArrayRef<Output> outputs) {
  std::vector<std::string> temporaries(outputs.size());
  llvm::scope_exit removeTemporaries([&] {
    for (const std::string &temporary : temporaries)
      if (!temporary.empty())
        std::ignore = fs::remove(temporary);
  });
  for (auto [output, temporary] : llvm::zip(outputs, temporaries))
    if (output.path != standardStream && !isSpecialFile(output.path))
      if (std::error_code error = writeBeside(realPath(output.path), output.bytes, temporary))
        return cannot("write", output.path, error);
  for (auto [output, temporary] : llvm::zip(outputs, temporaries))
    if (temporary.empty())
      if (std::error_code error = writeStream(output))
        return cannot("write", output.path, error);
  for (auto [output, temporary] : llvm::zip(outputs, temporaries))
    if (!temporary.empty())
      if (std::error_code error = fs::rename(temporary, realPath(output.path)))
        return cannot("write", output.path, error);
  return Error::success();
}

static std::string escapeForMake(StringRef path) {
  std::string escaped;
  size_t backslashes = 0;
  for (char c : path) {
    if (c == ' ' || c == '#')
      escaped.append(backslashes + 1, '\\');
    else if (c == '$')
      escaped += '$';
    escaped += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

Expected<std::string> kerf::cli::depfileRule(StringRef target,
                                             ArrayRef<std::string> prerequisites) {
  auto isUnwritable = [](StringRef path) { return path.find_first_of("\t\r\n") != path.npos; };
  if (isUnwritable(target) || llvm::any_of(prerequisites, isUnwritable))
    return failure("a depfile cannot name a path that has a tab or a line break");
  std::string rule = escapeForMake(target) + ":";
  for (const std::string &path : prerequisites)
    rule += " \\\n  " + escapeForMake(path);
  return rule + "\n";
}
