language-name = ខ្មែរ
translation-note = បកប្រែដោយម៉ូដែល AI
continue = បន្ត
welcome-title = ចូលរួមព្រឹត្តិការណ៍
error-too-long = អត្ថបទវែងពេក។ កំណត់ត្រឹម { $n } តួអក្សរ។
