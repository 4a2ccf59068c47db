// The layouts are those of the device library's hostcall and of its messages.

#include "device/hostcall.hpp"

#include "fail.hpp"

#include <bit>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <utility>
#include <vector>

namespace hip_on_cpu {
namespace {

using Word = std::uint64_t;

constexpr Word packets = 1024; ///< More than the waves that are ever resident.
constexpr std::uint32_t printfService = 2;

struct Header {
    Word next;
    Word lanes;
    std::uint32_t service;
    std::uint32_t pending;
};

struct Payload {
    Word ofLane[64][8];
};

/// Both stacks hold a packet's index, with a tag above the mask. 0 is the end.
struct Buffer {
    Header* headers;
    Payload* payloads;
    Word* doorbell;
    Word freeStack;
    Word readyStack;
    Word indexMask;
};

/// A string fills whole words.
char const* takeString(Word const*& words) {
    char const* const text = reinterpret_cast<char const*>(words);
    words += std::strlen(text) / sizeof(Word) + 1;
    return text;
}

/// A message is a flag for stderr, the format and its arguments.
int print(std::vector<Word> const& message) {
    Word const* words = message.data();
    std::FILE* const file = *words++ != 0 ? stderr : stdout;
    std::string const format = takeString(words);
    int written = 0;
    for (std::size_t at = 0, end = 0; at < format.size(); at = end + 1) {
        end = format[at] == '%' ? format.find_first_of("diouxXcpsaAeEfFgG%*n", at + 1) : at;
        if (end == std::string::npos || (end != at && (format[end] == '*' || format[end] == 'n')))
            fail("printf has no such conversion here: " + format);
        std::string const conversion = format.substr(at, end - at + 1);
        if (end == at || format[end] == '%')
            written += std::fprintf(file, "%c", format[end]);
        else if (format[end] == 's')
            written += std::fprintf(file, conversion.c_str(), takeString(words));
        else if (std::strchr("aAeEfFgG", format[end]) != nullptr)
            written += std::fprintf(file, conversion.c_str(), std::bit_cast<double>(*words++));
        else
            written += std::fprintf(file, conversion.c_str(), *words++);
    }
    std::fflush(file);
    return written;
}

class Server {
public:
    Server() {
        for (Word i = 1; i < packets; ++i)
            headers_[i].next = std::exchange(buffer_.freeStack, i);
    }

    Buffer* buffer() { return &buffer_; }

    void serve() {
        for (Word next = std::exchange(buffer_.readyStack, 0); next != 0;) {
            Word const index = next & buffer_.indexMask;
            Header& header = headers_[index];
            if (header.service != printfService)
                fail("a kernel asks for a hostcall service other than printf");
            for (Word lanes = header.lanes; lanes != 0; lanes &= lanes - 1)
                append(payloads_[index].ofLane[std::countr_zero(lanes)]);
            next = header.next;
            header.pending = 0;
        }
    }

private:
    /// The first word has a flag each for a message's first and last piece, a length from bit 5 and an ID from bit 8.
    void append(Word* piece) {
        if ((piece[0] & 1) != 0)
            piece[0] = (piece[0] & 0xfe) | ++lastId_ << 8;
        Word const id = piece[0] >> 8;
        std::vector<Word>& message = messages_[id];
        message.insert(message.end(), piece + 1, piece + 1 + (piece[0] >> 5 & 7));
        if ((piece[0] & 2) != 0)
            piece[0] = print(messages_.extract(id).mapped());
    }

    std::vector<Header> headers_{packets};
    std::unique_ptr<Payload[]> payloads_ = std::make_unique_for_overwrite<Payload[]>(packets);
    Word signal_[8]{}; ///< With no mailbox, so that ringing it sends no interrupt.
    Buffer buffer_{headers_.data(), payloads_.get(), signal_, 0, 0, packets - 1};
    std::map<Word, std::vector<Word>> messages_;
    Word lastId_ = 0;
};

Server& server() {
    thread_local Server instance;
    return instance;
}

} // namespace

void* hostcallBuffer() {
    return server().buffer();
}

void serveHostcalls() {
    server().serve();
}

} // namespace hip_on_cpu
