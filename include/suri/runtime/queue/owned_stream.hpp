#pragma once

#include <suri/runtime/device/device_state.hpp>

namespace suri::detail {

/// A vendor's stream that Suri has made. Its events may keep it for longer than its queue does.
class OwnedStream final : public DeviceResource {
public:
    /// The device must be current.
    [[gnu::noinline]] static Ref<OwnedStream> make(DeviceState& device) {
        Ref stream{new OwnedStream{device}};
        device.check(device.api.createStream(device.properties, stream->native), "create a queue");
        stream->created_ = true;
        return stream;
    }

    Handle native = nullptr;

private:
    using DeviceResource::DeviceResource;

    bool dispose() noexcept override {
        if (CleanUpScope const scope{device}; scope && created_)
            device.api.destroyStream(native);
        return true;
    }

    bool created_ = false;
};

} // namespace suri::detail
