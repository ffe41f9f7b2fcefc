#pragma once

#include "crypto/kernels/flat_ocb.hpp"
#include "crypto/kernels/meas.hpp"
#include "crypto/kernels/pxor.hpp"
#include "crypto/kernels/sit.hpp"

namespace memgrove::crypto::kernels {

template <typename Isa, MeasVersion version>
constexpr MeasKernels meas_table{
    .encrypt_node = meas::run_node<Isa, version, Direction::encrypt>,
    .decrypt_node = meas::run_node<Isa, version, Direction::decrypt>,
    .encrypt_leaf = meas::encrypt_leaf<Isa, version>,
    .decrypt_leaf = meas::decrypt_leaf<Isa, version>,
};

template <typename Isa>
constexpr Kernels table{
    .aes_encrypt = aes_block<Isa, Direction::encrypt>,
    .aes_decrypt = aes_block<Isa, Direction::decrypt>,
    .aes_rekeyed = aes_rekeyed<Isa>,
    .aes4 = aes4_block<Isa>,
    .multiply_words = multiply_words<Isa>,
    .prince_encrypt = prince::run_one<Isa, Direction::encrypt>,
    .prince_decrypt = prince::run_one<Isa, Direction::decrypt>,
    .qarma_encrypt = qarma::run_one<Isa, Direction::encrypt>,
    .qarma_decrypt = qarma::run_one<Isa, Direction::decrypt>,
    .pxor_hash_term = pxor_hash_term<Isa>,
    .pxor_mac_tag = pxor_mac_tag<Isa>,
    .pxor_mac_tags = pxor_mac_tags<Isa>,
    .pxor_mac_change = pxor_mac_change<Isa>,
    .sit_mac_tag = sit_mac_tag<Isa>,
    .flat_ocb = {flat_ocb<Isa, Direction::encrypt>, flat_ocb<Isa, Direction::decrypt>},
    .sit_ae = {sit_ae<Isa, Direction::encrypt>, sit_ae<Isa, Direction::decrypt>},
    .meas = {meas_table<Isa, MeasVersion::v1>, meas_table<Isa, MeasVersion::v2>},
};

}  // namespace memgrove::crypto::kernels
