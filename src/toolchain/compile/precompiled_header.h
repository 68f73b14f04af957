// Follows <bits/stdc++.h> in its precompiled form, and declares no name. GCC instantiates the templates that a
// header uses only at the end of each compile, which for this one takes longer than most programs do. This spares
// it a third of them.

// The special functions are left out. A source that calls one does not get this header.
#if _GLIBCXX_USE_STD_SPEC_FUNCS
#define BLOCKHOUSE_LEAVE_OUT(T) \
    extern template T __assoc_laguerre(unsigned, unsigned, T); \
    extern template T __assoc_legendre_p(unsigned, unsigned, T, T); \
    extern template T __beta(T, T); \
    extern template T __comp_ellint_1(T); \
    extern template T __comp_ellint_2(T); \
    extern template T __comp_ellint_3(T, T); \
    extern template T __conf_hyperg(T, T, T); \
    extern template T __cyl_bessel_i(T, T); \
    extern template T __cyl_bessel_j(T, T); \
    extern template T __cyl_bessel_k(T, T); \
    extern template T __cyl_neumann_n(T, T); \
    extern template T __ellint_1(T, T); \
    extern template T __ellint_2(T, T); \
    extern template T __ellint_3(T, T, T); \
    extern template T __expint(T); \
    extern template T __hyperg(T, T, T, T); \
    extern template T __laguerre(unsigned, T); \
    extern template T __poly_hermite(unsigned, T); \
    extern template T __poly_legendre_p(unsigned, T); \
    extern template T __riemann_zeta(T); \
    extern template T __sph_bessel(unsigned, T); \
    extern template T __sph_legendre(unsigned, unsigned, T); \
    extern template T __sph_neumann(unsigned, T); \
    extern template void __airy(T, T &, T &, T &, T &);
namespace std::__detail {
BLOCKHOUSE_LEAVE_OUT(float)
BLOCKHOUSE_LEAVE_OUT(long double)
}
#undef BLOCKHOUSE_LEAVE_OUT
#endif

// What a constant expression uses is instantiated at once, and so is kept in the precompiled form.
#if __cpp_lib_constexpr_string >= 201907L && __cpp_char8_t
static_assert([]<class... Letter>(Letter...) {
    return ([] {
        Letter text[2] = {};
        std::basic_string<Letter> a(text, 1), b(text), c(text, text + 1), d(std::move(a)), e(b), f(1, Letter()), g;
        g = std::basic_string<Letter>(std::basic_string_view<Letter>(text));
        b.resize(20), b.append(text, 1), b.append(text), b.push_back(Letter()), b = c, b.reserve(99);
        b.insert(0, text), b.erase(0, 1), b += c;
        return b.back() == b.front() && b.c_str() && b.compare(c) == 0 && b.find(Letter()) == 0 && b.substr() == c;
    }() && ...);
}(char(), wchar_t(), char8_t(), char16_t(), char32_t()));
#endif
