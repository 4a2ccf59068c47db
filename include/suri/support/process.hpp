// Runs another program without a shell, so that no argument is ever read as a command.
#pragma once

#include <suri/support/descriptor.hpp>
#include <suri/support/error.hpp>

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <system_error>
#include <vector>

namespace suri::detail {

struct ProcessResult {
    int status = 0; ///< The exit status, or 128 plus the number of the signal that ended the program.
    std::string output;
    std::string errors;
};

[[noreturn]] inline void refuseToRun(std::string const& program, int code) {
    std::string const reason = code == ENOENT ? "there is no such program" : std::generic_category().message(code);
    throw Error{ErrorKind::native, join({"cannot run \"", program, "\": ", reason, "."}), code};
}

/// Neither end is inherited by what other threads start, which would keep the pipe open.
struct Pipe {
    explicit Pipe(std::string const& program) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0)
            refuseToRun(program, errno);
        reader = Descriptor{ends[0]};
        Descriptor const first{ends[1]};
        // Where the caller has closed a standard stream, its number is handed out again and the child would lose it.
        writer = Descriptor{fcntl(first.number(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1)};
        if (!writer)
            refuseToRun(program, errno);
    }

    Descriptor reader;
    Descriptor writer;
};

/// A child with empty input and no blocked signal.
class SpawnSettings {
public:
    SpawnSettings(Descriptor const& output, Descriptor const& errors, char const* folder) {
        posix_spawn_file_actions_init(&actions_);
        if (folder != nullptr)
            posix_spawn_file_actions_addchdir_np(&actions_, folder);
        posix_spawn_file_actions_adddup2(&actions_, output.number(), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions_, errors.number(), STDERR_FILENO);
        posix_spawn_file_actions_addopen(&actions_, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        sigset_t none;
        sigemptyset(&none);
        posix_spawnattr_init(&attributes_);
        posix_spawnattr_setsigmask(&attributes_, &none);
        posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSIGMASK);
    }

    SpawnSettings(SpawnSettings const&) = delete;
    SpawnSettings& operator=(SpawnSettings const&) = delete;

    ~SpawnSettings() {
        posix_spawnattr_destroy(&attributes_);
        posix_spawn_file_actions_destroy(&actions_);
    }

    pid_t spawn(std::vector<std::string> arguments) const {
        std::vector<char*> pointers(arguments.size() + 1);
        for (std::size_t i = 0; i < arguments.size(); ++i)
            pointers[i] = arguments[i].data();
        pid_t child = 0;
        if (int const code = posix_spawnp(&child, pointers[0], &actions_, &attributes_, pointers.data(), environ))
            refuseToRun(arguments[0], code);
        return child;
    }

private:
    posix_spawn_file_actions_t actions_{};
    posix_spawnattr_t attributes_{};
};

/// Reads both at once, since a child that has filled one pipe writes nothing more to the other.
inline void drainPipes(Descriptor output, Descriptor errors, ProcessResult& result) {
    while (output || errors) {
        pollfd watched[] = {{output.number(), POLLIN, 0}, {errors.number(), POLLIN, 0}};
        if (poll(watched, 2, -1) < 0 && errno != EINTR)
            return;
        if (watched[0].revents != 0 && !output.readSome(result.output))
            output.close();
        if (watched[1].revents != 0 && !errors.readSome(result.errors))
            errors.close();
    }
}

inline int exitStatusOf(pid_t child, std::string const& program) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            refuse(ErrorKind::native,
                   {"cannot tell how \"", program, "\" ended, since this process ignores SIGCHLD or reaps it itself."});
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/// Runs `arguments[0]`, a path or a name to look up in PATH, with empty input, and waits for its end. It works in
/// `folder`, if one is given. Throws `ErrorKind::native` if it cannot be started; `nativeCode()` is then ENOENT for a
/// missing program.
inline ProcessResult runProcess(std::vector<std::string> const& arguments, char const* folder = nullptr) {
    if (arguments.empty())
        refuse(ErrorKind::invalidArgument, {"there is no program to run."});
    for (std::string const& argument : arguments)
        if (argument.find('\0') != std::string::npos)
            refuse(ErrorKind::invalidArgument, {"an argument of \"", arguments[0].c_str(), "\" holds a null byte."});
    Pipe output{arguments[0]};
    Pipe errors{arguments[0]};
    pid_t const child = SpawnSettings{output.writer, errors.writer, folder}.spawn(arguments);
    output.writer.close();
    errors.writer.close();
    ProcessResult result;
    drainPipes(std::move(output.reader), std::move(errors.reader), result);
    result.status = exitStatusOf(child, arguments[0]);
    return result;
}

} // namespace suri::detail
