// Ownership, exceptions and ranges over layersim.h, for C++17.
//
// The classes have the calls of a tick. For any other, pass get() to the C function and its status
// to check(). The lifetimes and thread rules of layersim.h hold here too.

#ifndef LAYERSIM_HPP
#define LAYERSIM_HPP

#include <exception>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "layersim.h"

namespace layersim {

using Id = uint64_t;
using Pos = layersim_pos;
using Setting = layersim_setting;

class Error : public std::runtime_error {
 public:
  Error(layersim_status status, const char *message) : runtime_error(message), status_(status) {}
  layersim_status status() const noexcept { return status_; }

 private:
  layersim_status status_;
};

inline void check(layersim_status status) {
  if (status != LAYERSIM_OK) throw Error(status, layersim_last_error());
}

// Elements that something else owns. One made from a braced list lasts for that statement only.
template <class T>
class Span {
 public:
  Span() = default;
  explicit Span(const T *first, size_t count) : data_(first), size_(count) {}
  Span(std::initializer_list<T> all) : Span(all.begin(), all.size()) {}
  template <class All, class = decltype(static_cast<const T *>(std::data(std::declval<const All &>())))>
  Span(const All &all) : Span(std::data(all), std::size(all)) {}

  const T *data() const { return data_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T *begin() const { return data_; }
  const T *end() const { return data_ + size_; }
  const T &operator[](size_t n) const { return data_[n]; }

 private:
  const T *data_ = nullptr;
  size_t size_ = 0;
};

// One watcher's news. Handle its leaves first.
struct Change {
  Id watcher;
  Span<Id> entered, left;
};

struct Set {
  Id watcher;
  Span<Id> sees;
};

struct Packet {
  Id client;
  uint64_t number;
  uint32_t bytes;
  Span<Id> leaves, removed, enters, updates;
};

struct Reason {
  bool sees;
  std::string text;
};

namespace detail {

inline Span<Id> list(const layersim_lists &all, size_t n) {
  return Span<Id>(all.ids + all.starts[n], all.starts[n + 1] - all.starts[n]);
}

inline Change row(const layersim_changes &all, size_t n) {
  return {all.watchers[n], list(all.entered, n), list(all.left, n)};
}

inline Set row(const layersim_sets &all, size_t n) { return {all.watchers[n], list(all.sees, n)}; }

inline Packet row(const layersim_packets &all, size_t n) {
  return {all.clients[n],       all.numbers[n],      all.bytes[n],        list(all.leaves, n),
          list(all.removed, n), list(all.enters, n), list(all.updates, n)};
}

// All that a call with a buffer, a capacity and a count has to give.
template <class T, class Call>
std::vector<T> collect(Call call) {
  std::vector<T> all(128);
  for (;;) {
    size_t capacity = all.size(), count = 0;
    check(call(all.data(), capacity, &count));
    all.resize(count);
    if (count <= capacity) return all;
  }
}

template <class T, layersim_status (*Free)(T *)>
class Owner {
 public:
  // Null once the object has been moved from, and then every call throws.
  T *get() const noexcept { return handle_.get(); }

 protected:
  template <class Make, class... Arguments>
  explicit Owner(Make make, Arguments... arguments) {
    T *handle = nullptr;
    check(make(arguments..., &handle));
    handle_.reset(handle);
  }

 private:
  struct Deleter {
    void operator()(T *handle) const { Free(handle); }
  };
  std::unique_ptr<T, Deleter> handle_;
};

}  // namespace detail

// A range of Change, Set or Packet. It points into the world, as the C struct does.
template <class Table>
class Rows {
 public:
  class iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = decltype(detail::row(Table{}, 0));
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = value_type;

    iterator() = default;
    iterator(const Table *table, size_t n) : table_(table), n_(n) {}
    value_type operator*() const { return detail::row(*table_, n_); }
    iterator &operator++() { return ++n_, *this; }
    iterator operator++(int) { return {table_, n_++}; }
    bool operator==(const iterator &other) const { return n_ == other.n_; }
    bool operator!=(const iterator &other) const { return n_ != other.n_; }

   private:
    const Table *table_ = nullptr;
    size_t n_ = 0;
  };

  explicit Rows(const Table &table) : table_(table) {}
  size_t size() const { return table_.count; }
  iterator begin() const { return {&table_, 0}; }
  iterator end() const { return {&table_, size()}; }

 private:
  Table table_;
};

class Pool : public detail::Owner<layersim_pool, layersim_pool_free> {
 public:
  explicit Pool(int32_t threads) : Owner(layersim_pool_new, threads) {}
};

class Map : public detail::Owner<layersim_map, layersim_map_free> {
 public:
  static Map empty(int32_t width, int32_t height) { return Map(layersim_map_new, width, height); }
  static Map open(int32_t width, int32_t height) { return Map(layersim_map_open, width, height); }
  static Map load(const char *path) { return Map(layersim_map_load, path); }
  static Map parse(const char *toml) { return Map(layersim_map_parse, toml); }
  static Map from_bytes(Span<uint8_t> bytes) {
    return Map(layersim_map_from_bytes, bytes.data(), bytes.size());
  }

  void fill(Pos at, int32_t width, int32_t height, uint32_t cell) {
    check(layersim_map_fill(get(), at, width, height, cell));
  }

 private:
  using Owner::Owner;
};

class World : public detail::Owner<layersim_world, layersim_world_free> {
 public:
  explicit World(const Map &from, Span<Setting> options = {})
      : Owner(layersim_world_new, from.get(), nullptr, options.data(), options.size()) {}
  World(const Map &from, const Pool &pool, Span<Setting> options = {})
      : Owner(layersim_world_new, from.get(), pool.get(), options.data(), options.size()) {}

  // For the layersim_map_ calls.
  layersim_map *map() const noexcept { return layersim_world_map(get()); }

  void insert(Id id, Pos at, Span<Setting> settings = {}) {
    check(layersim_insert(get(), id, at, settings.data(), settings.size()));
  }
  void set(Id id, Span<Setting> settings) {
    check(layersim_set(get(), id, settings.data(), settings.size()));
  }
  void pin(Id watcher, Id target, uint32_t how) { check(layersim_pin(get(), watcher, target, how)); }
  void remove(Id id) { check(layersim_remove(get(), id)); }
  void move(Id id, Pos to) { check(layersim_move(get(), id, to)); }
  void move_many(Span<Id> ids, Span<Pos> to) {
    if (ids.size() != to.size()) throw Error(LAYERSIM_BAD_ARGUMENT, "each id needs one position");
    check(layersim_move_many(get(), ids.data(), to.data(), ids.size()));
  }
  void update() { check(layersim_update(get())); }

  // These live until the next update.
  Rows<layersim_changes> changes() { return rows(layersim_get_changes); }
  Rows<layersim_sets> sets() { return rows(layersim_get_sets); }
  // These live until the next plan.
  Rows<layersim_packets> plan() { return rows(layersim_plan); }

  // Calls `each` with every Change, which lives until it returns. In a large world this is faster
  // than changes(). `each` may use the const methods, and may throw.
  template <class Each>
  void each_change(Each each) const {
    using Context = std::pair<Each &, std::exception_ptr>;
    Context context(each, nullptr);
    auto on_batch = [](const layersim_changes *batch, void *erased) {
      auto &[call, thrown] = *static_cast<Context *>(erased);
      try {
        for (size_t n = 0; n < batch->count && !thrown; n++) call(detail::row(*batch, n));
      } catch (...) {
        thrown = std::current_exception();
      }
    };
    check(layersim_each_changes(get(), on_batch, &context));
    if (context.second) std::rethrow_exception(context.second);
  }

  std::vector<Id> sees(Id id) const { return ids(layersim_sees, id); }
  std::vector<Id> watchers(Id id) const { return ids(layersim_watchers, id); }
  std::vector<Id> moved() const { return ids(layersim_moved); }
  std::vector<Id> removed() const { return ids(layersim_removed); }

  Reason why(Id watcher, Id target) const {
    bool seen = false;
    auto text = detail::collect<char>(
        [&](auto... buffer) { return layersim_why(get(), watcher, target, &seen, buffer...); });
    return {seen, text.data()};
  }

  // Both ends included, or empty if there is no route.
  std::vector<Pos> route(Pos from, Pos to) {
    double length = 0;
    return detail::collect<Pos>(
        [&](auto... buffer) { return layersim_route(get(), from, to, buffer..., &length); });
  }

 private:
  template <class Table>
  Rows<Table> rows(layersim_status (*fill)(layersim_world *, Table *)) {
    Table table{};
    check(fill(get(), &table));
    return Rows<Table>(table);
  }

  template <class Call, class... Arguments>
  std::vector<Id> ids(Call call, Arguments... arguments) const {
    return detail::collect<Id>([&](auto... buffer) { return call(get(), arguments..., buffer...); });
  }
};

}  // namespace layersim

#endif  // LAYERSIM_HPP
