#include "harness/firmware/device.h"

_Static_assert((int)WEFT_DRIVER_ABORTED == WEFT_OUTCOME_ABORTED &&
                   (int)WEFT_DRIVER_BUSY == WEFT_OUTCOME_COUNT,
               "the statuses must begin with the outcomes");

const char *weft_driver_status_text(weft_driver_status status) {
#define AS_TEXT(name, text) text,
    static const char *const texts[] = {WEFT_DRIVER_STATUSES(AS_TEXT)};
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown";
}

static uint32_t get(const weft_device *device, uint32_t offset) {
    return device->read(device->context, offset);
}

static void put(const weft_device *device, uint32_t offset, uint32_t value) {
    device->write(device->context, offset, value);
}

weft_driver_status weft_device_open(const weft_device *device) {
    if (get(device, WEFT_REG_IDENTITY) != WEFT_IDENTITY)
        return WEFT_DRIVER_NO_DEVICE;
    put(device, WEFT_REG_INTERRUPT_ENABLE, device->sleep != NULL);
    return weft_device_is_busy(device) ? WEFT_DRIVER_BUSY : WEFT_DRIVER_OK;
}

weft_build_registers weft_device_build(const weft_device *device) {
    weft_build_registers build;
    build.version = get(device, WEFT_REG_VERSION);
    build.array = get(device, WEFT_REG_ARRAY);
    build.buffer_bytes = get(device, WEFT_REG_BUFFER_BYTES);
    build.bus_bytes = get(device, WEFT_REG_BUS_BYTES);
    return build;
}

bool weft_device_is_busy(const weft_device *device) {
    return get(device, WEFT_REG_STATUS) & WEFT_STATUS_BUSY;
}

static uint32_t field_at(const weft_descriptor *descriptor, size_t place) {
    return *(const uint32_t *)((const char *)descriptor + place);
}

void weft_device_set_job(const weft_device *device, const weft_descriptor *descriptor,
                         const weft_descriptor *held) {
#define AS_FIELD(field, offset, bits) {offset, offsetof(weft_descriptor, field)},
    static const struct { uint16_t offset, place; } fields[] = {WEFT_DESCRIPTOR_FIELDS(AS_FIELD)};
    for (size_t index = 0; index < sizeof fields / sizeof *fields; index++) {
        const uint32_t value = field_at(descriptor, fields[index].place);
        if (!held || field_at(held, fields[index].place) != value)
            put(device, fields[index].offset, value);
    }
}

void weft_device_start_job(const weft_device *device) {
    put(device, WEFT_REG_START, 1);
}

static weft_driver_status outcome_in(uint32_t status) {
    return (weft_driver_status)((status & WEFT_STATUS_OUTCOME_MASK) >> WEFT_STATUS_OUTCOME_SHIFT);
}

weft_driver_status weft_device_outcome(const weft_device *device) {
    return outcome_in(get(device, WEFT_REG_STATUS));
}

static weft_driver_status acknowledge(const weft_device *device, uint32_t status) {
    put(device, WEFT_REG_STATUS, WEFT_STATUS_DONE);
    return outcome_in(status);
}

// It looks before it sleeps, since no interrupt will come if nothing runs.
weft_driver_status weft_device_wait(const weft_device *device, uint32_t limit) {
    for (uint32_t looks = 1;; looks++) {
        const uint32_t status = get(device, WEFT_REG_STATUS);
        if (!(status & WEFT_STATUS_BUSY))
            return acknowledge(device, status);
        if (limit != WEFT_NO_LIMIT && looks == limit)
            return WEFT_DRIVER_BUSY;
        if (device->sleep)
            device->sleep(device->context);
    }
}

weft_driver_status weft_device_abort(const weft_device *device, uint32_t limit) {
    put(device, WEFT_REG_ABORT, 1);
    return weft_device_wait(device, limit);
}

uint32_t weft_device_position(const weft_device *device) {
    return get(device, WEFT_REG_POSITION);
}

uint64_t weft_device_counter(const weft_device *device, weft_counter counter) {
    const uint32_t offset = WEFT_REG_COUNTERS + counter * sizeof(uint64_t);
    const uint32_t low = get(device, offset);
    return (uint64_t)get(device, offset + sizeof low) << 32 | low;
}
