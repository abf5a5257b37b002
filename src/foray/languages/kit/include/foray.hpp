// What C++ adds to foray.h.
#pragma once

#include <compare>
#include <iterator>
#include <memory>
#include <span>
#include <vector>

#include "foray.h"

// Tiles compare and sort by x, and then by y.
inline bool operator==(foray_tile one, foray_tile other) { return one.x == other.x && one.y == other.y; }
inline auto operator<=>(foray_tile one, foray_tile other) { return one.x != other.x ? one.x <=> other.x : one.y <=> other.y; }

// Every list is a range: `for (const foray_enemy &enemy : world->enemies)`.
template <class List> concept foray_list = requires(List list) { list.items + list.count; };
template <foray_list List> auto begin(const List &list) { return list.items; }
template <foray_list List> auto end(const List &list) { return list.items + list.count; }

namespace foray {

struct Free {
    void operator()(const foray_world *world) const { foray_world_free(world); }
    void operator()(foray_routes *routes) const { foray_routes_free(routes); }
    void operator()(foray_model *model) const { foray_model_free(model); }
    void operator()(foray_tracker *tracker) const { foray_tracker_free(tracker); }
    void operator()(foray_random *random) const { foray_random_free(random); }
};

// Frees what a call returned when it goes out of scope: `foray::Owned model(foray_model_of(world));`.
template <class T> struct Owned : std::unique_ptr<T, Free> {
    explicit Owned(T *object = nullptr) : std::unique_ptr<T, Free>(object) {}
    operator T *() const { return this->get(); }
};

// A vector or an array of tiles, as a call takes them.
inline foray_tile_list tiles(std::span<const foray_tile> items) { return {items.data(), items.size()}; }

// All that a call with `out` and `room` lists: `foray::collect<foray_tile>(foray_routes_path, routes, start)`.
// If there are more than 64 items, it makes the call twice.
template <class Item> std::vector<Item> collect(auto call, const auto &...arguments) {
    Item few[64];
    size_t count = call(arguments..., few, std::size(few));
    if (count <= std::size(few)) return {few, few + count};
    std::vector<Item> items(count);
    call(arguments..., items.data(), count);
    return items;
}

}  // namespace foray
