#ifndef BLOCKHOUSE_TRACER
#define BLOCKHOUSE_TRACER
static struct blockhouse_point {
    long long sides[2];
    unsigned long long times, nearest;
    unsigned char has, classes;
} blockhouse_points[POINTS];
static __attribute__((unused)) void blockhouse_reach(signed point) {
    unsigned long long times = ++blockhouse_points[point].times;
    if (!(times & (times - 1))) blockhouse_report("\001%d\002", point);
}
static __attribute__((unused)) void blockhouse_note(signed point, signed side, long long value) {
    struct blockhouse_point *it = blockhouse_points + point;
    unsigned long long left, right, apart;
    signed is_below, kind;
    it->sides[side & 1] = value;
    if (side == 2) it->sides[1] = 0;
    if ((it->has |= side + 1) != 3) return;
    left = it->sides[0], right = it->sides[1], is_below = it->sides[0] < it->sides[1];
    apart = is_below ? right - left : left - right;
    kind = 1 << (2 + (is_below ? -1 : 1) * (signed)(apart < 2 ? apart : 2));
    it->has = 0;
    if (it->classes & kind && apart >= it->nearest / 2) return;
    if (!it->classes || apart < it->nearest) it->nearest = apart;
    it->classes |= kind;
    blockhouse_report("\001%d %lld %lld\002", point, it->sides[0], it->sides[1]);
}
#ifdef __cplusplus
#define blockhouse_reach(point) (blockhouse_is_compiling() ? (void)0 : blockhouse_reach(point))
extern "C++" {
template <class BlockhouseType, class = char[__is_class(BlockhouseType) ? -1 : 1]>
auto blockhouse_try(signed point, signed side, const BlockhouseType &value, char)
    -> decltype(blockhouse_note(point, side, value)) {
    blockhouse_note(point, side, value);
}
template <class BlockhouseType> void blockhouse_try(signed, signed, const BlockhouseType &, long) {}
template <class BlockhouseType>
constexpr BlockhouseType &&blockhouse_side(signed point, signed side, BlockhouseType &&value) {
    return (blockhouse_is_compiling() ? (void)0 : blockhouse_try(point, side, value, ' ')),
           static_cast<BlockhouseType &&>(value);
}
}
#else
/* Class 5 is a pointer. */
#define blockhouse_side(point, side, value) __extension__({ \
    __auto_type blockhouse_##point##_##side = ((void)0, value); \
    if (__builtin_classify_type(blockhouse_##point##_##side) != 5) \
        blockhouse_note(point, side, (long long)blockhouse_##point##_##side); \
    blockhouse_##point##_##side; })
#endif
#endif
