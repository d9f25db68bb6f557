#include "harness/firmware/program.h"

static bool lies_within(uint64_t offset, uint64_t bytes, uint64_t end) {
    return offset + bytes <= end;
}

static const weft_program_port *ports_of(const weft_program_header *header) {
    return (const weft_program_port *)(header + 1);
}

static bool is_sound_port(const weft_program_port *port, uint32_t arena_bytes) {
    return lies_within(port->offset, port->bytes, arena_bytes) &&
           (port->softmax_row == 0 ||
            (port->bytes % port->softmax_row == 0 && port->softmax.multiplier >= 0 &&
             port->softmax.shift >= 0 && port->softmax.shift <= 31));
}

// Whatever wrote the checksum, the driver itself touches nothing outside the file and the arena.
static bool is_sound(const weft_program_header *header) {
    const uint64_t ports = (uint64_t)header->input_count + header->output_count;
    if (header->list_length > WEFT_MAX_LIST_LENGTH ||
        header->list_offset % WEFT_DESCRIPTOR_BYTES != 0 ||
        header->constants_offset % WEFT_BASE_ALIGNMENT != 0 ||
        header->constants_offset > header->bytes ||
        !lies_within(header->list_offset, (uint64_t)header->list_length * WEFT_DESCRIPTOR_BYTES,
                     header->constants_offset) ||
        !lies_within(sizeof *header, ports * sizeof(weft_program_port), header->list_offset))
        return false;
    for (uint32_t index = 0; index < ports; index++)
        if (!is_sound_port(&ports_of(header)[index], header->arena_bytes))
            return false;
    return true;
}

weft_driver_status weft_program_check(const void *file, uint32_t bytes) {
    const weft_program_header *header = file;
    if ((uintptr_t)file % sizeof(uint32_t) != 0)
        return WEFT_DRIVER_MISPLACED;
    if (bytes < sizeof header->magic)
        return WEFT_DRIVER_CUT_FILE;
    if (header->magic != WEFT_PROGRAM_MAGIC)
        return WEFT_DRIVER_FOREIGN_FILE;
    if (bytes < sizeof *header)
        return WEFT_DRIVER_CUT_FILE;
    if (header->version != WEFT_PROGRAM_VERSION)
        return WEFT_DRIVER_OTHER_VERSION;
    if (bytes < header->bytes)
        return WEFT_DRIVER_CUT_FILE;
    return header->bytes % sizeof(uint32_t) == 0 &&
                   header->checksum == weft_program_checksum(header) && is_sound(header)
               ? WEFT_DRIVER_OK
               : WEFT_DRIVER_DAMAGED_FILE;
}

static bool is_well_placed(const weft_placement *at, const weft_program_header *header) {
    const uint64_t space = (uint64_t)UINT32_MAX + 1;
    return (at->file_address | at->arena_address) % WEFT_BASE_ALIGNMENT == 0 &&
           lies_within(at->file_address, header->bytes, space) &&
           lies_within(at->arena_address, header->arena_bytes, space) &&
           (lies_within(at->file_address, header->bytes, at->arena_address) ||
            lies_within(at->arena_address, header->arena_bytes, at->file_address));
}

static void flush(const weft_device *device, const void *data, uint32_t bytes) {
    if (device->flush)
        device->flush(device->context, data, bytes);
}

weft_driver_status weft_program_load(weft_loaded_program *program, const weft_device *device,
                                     const weft_placement *placement) {
    const weft_driver_status status = weft_program_check(placement->file, placement->file_bytes);
    if (status != WEFT_DRIVER_OK)
        return status;
    const weft_program_header *header = placement->file;
    const weft_build_registers build = weft_device_build(device);
    if (build.version != header->build.version)
        return WEFT_DRIVER_OTHER_VERSION;
    if (build.array != header->build.array || build.buffer_bytes != header->build.buffer_bytes ||
        build.bus_bytes != header->build.bus_bytes)
        return WEFT_DRIVER_OTHER_BUILD;
    if (placement->arena_bytes < header->arena_bytes)
        return WEFT_DRIVER_SMALL_ARENA;
    if (!is_well_placed(placement, header))
        return WEFT_DRIVER_MISPLACED;

    program->device = device;
    program->header = header;
    program->inputs = ports_of(header);
    program->outputs = program->inputs + header->input_count;
    program->arena = placement->arena;
    program->file_address = placement->file_address;
    program->arena_address = placement->arena_address;
    flush(device, header, header->bytes);
    return WEFT_DRIVER_OK;
}

static weft_driver_status check_port(const weft_loaded_program *program,
                                     const weft_program_port *ports, uint32_t count, uint32_t index,
                                     uint32_t bytes) {
    return index >= count                         ? WEFT_DRIVER_NO_SUCH_PORT
           : bytes != ports[index].bytes          ? WEFT_DRIVER_WRONG_SIZE
           : weft_device_is_busy(program->device) ? WEFT_DRIVER_BUSY
                                                  : WEFT_DRIVER_OK;
}

static void copy(int8_t *to, const int8_t *from, uint32_t bytes) {
    for (uint32_t at = 0; at < bytes; at++)
        to[at] = from[at];
}

weft_driver_status weft_program_set_input(const weft_loaded_program *program, uint32_t index,
                                          const int8_t *values, uint32_t bytes) {
    const weft_driver_status status =
        check_port(program, program->inputs, program->header->input_count, index, bytes);
    if (status == WEFT_DRIVER_OK)
        copy(program->arena + program->inputs[index].offset, values, bytes);
    return status;
}

static uint32_t list_address(const weft_loaded_program *program) {
    return program->file_address + program->header->list_offset;
}

weft_driver_status weft_program_start(const weft_loaded_program *program) {
    const weft_device *device = program->device;
    const weft_program_header *header = program->header;
    if (weft_device_is_busy(device))
        return WEFT_DRIVER_BUSY;
    // All of it, or a line that the CPU wrote earlier could later fall on a result.
    flush(device, program->arena, header->arena_bytes);
    device->write(device->context, WEFT_REG_LIST_ADDRESS, list_address(program));
    device->write(device->context, WEFT_REG_LIST_LENGTH, header->list_length);
    device->write(device->context, WEFT_REG_CONSTANT_BASE,
                  program->file_address + header->constants_offset);
    device->write(device->context, WEFT_REG_ARENA_BASE, program->arena_address);
    device->write(device->context, WEFT_REG_START_LIST, 1);
    return WEFT_DRIVER_OK;
}

weft_driver_status weft_program_get_output(const weft_loaded_program *program, uint32_t index,
                                           int8_t *values, uint32_t bytes) {
    const weft_driver_status status =
        check_port(program, program->outputs, program->header->output_count, index, bytes);
    if (status != WEFT_DRIVER_OK)
        return status;
    // After a fault the bytes are those of an earlier run, or of another tensor.
    const weft_device *device = program->device;
    const weft_driver_status outcome = weft_device_outcome(device);
    if (outcome != WEFT_DRIVER_OK &&
        device->read(device->context, WEFT_REG_LIST_ADDRESS) == list_address(program))
        return outcome;
    const weft_program_port *port = &program->outputs[index];
    flush(device, program->arena + port->offset, bytes);
    copy(values, program->arena + port->offset, bytes);
    for (uint32_t at = 0; port->softmax_row != 0 && at < bytes; at += port->softmax_row)
        weft_host_softmax_run(port->softmax, values + at, port->softmax_row, values + at);
    return WEFT_DRIVER_OK;
}
