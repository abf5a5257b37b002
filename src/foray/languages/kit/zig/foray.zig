//! Foray's SDK for Zig.
//!
//! - The world that `tick` is given lasts until it returns. A maze and a board last all match.
//! - Any other pointer that a call returns is yours until you `free` it, and may be kept from tick to tick.
//! - A call with `out` fills as much of it as it can, and returns how many items there are in all.

const std = @import("std");

/// Makes a file the bot: `comptime { foray.play(@This()); }`. The file has `pub fn tick(world: *const World) Action`.
/// It may have `pub fn setup(world: *const World) void`, which is called once with far more fuel. Either may return an error.
pub fn play(comptime Bot: type) void {
    const entry = struct {
        fn tick(world: *const World) callconv(.c) Action {
            const result: anyerror!Action = Bot.tick(world);
            return result catch |err| std.debug.panic("tick returned error.{s}", .{@errorName(err)});
        }
        fn setup(world: *const World) callconv(.c) void {
            // The library has the contract's exports, so the linker must take it even if the bot calls nothing in it.
            foray_print("", 0);
            if (!@hasDecl(Bot, "setup")) return;
            const result: anyerror!void = Bot.setup(world);
            result catch |err| std.debug.panic("setup returned error.{s}", .{@errorName(err)});
        }
    };
    @export(&entry.tick, .{ .name = "bot_tick", .visibility = .hidden });
    @export(&entry.setup, .{ .name = "bot_setup", .visibility = .hidden });
}

/// Makes a panic's message the detail of the forfeit: `pub const panic = foray.panic;`.
pub const panic = std.debug.FullPanic(fail);

fn fail(message: []const u8, _: ?usize) noreturn {
    foray_fail(message.ptr, message.len);
}

/// Adds formatted text to the log.
pub fn print(comptime format: []const u8, arguments: anytype) void {
    var log: std.Io.Writer = .{ .vtable = &.{ .drain = drain }, .buffer = &.{} };
    log.print(format, arguments) catch {};
}

fn drain(_: *std.Io.Writer, parts: []const []const u8, repeats: usize) std.Io.Writer.Error!usize {
    var written: usize = 0;
    for (parts, 1..) |part, number| {
        for (0..if (number == parts.len) repeats else 1) |_| {
            foray_print(part.ptr, part.len);
            written += part.len;
        }
    }
    return written;
}

/// Items that lie in the library's memory.
pub fn List(comptime Item: type) type {
    return extern struct {
        items: ?[*]const Item,
        count: usize,
        pub fn slice(list: @This()) []const Item {
            return if (list.items) |items| items[0..list.count] else &.{};
        }
    };
}

$declarations
extern fn foray_print([*]const u8, usize) void;
extern fn foray_fail([*]const u8, usize) noreturn;
